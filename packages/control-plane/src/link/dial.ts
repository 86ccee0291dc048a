import { readFile } from 'node:fs/promises';
import type { ControlPlaneConfig } from '@dymploy/config';
import { MIB } from '@dymploy/core';
import type WebSocket from 'ws';
import { readToken } from './token.ts';

/** A socket that has begun to connect. The files are read each time, so a new token needs no restart. */
export async function dial({ url, token_file, ca_file }: ControlPlaneConfig): Promise<WebSocket> {
  const { default: WebSocket } = await import('ws');
  return new WebSocket(`${url}?vsn=2.0.0`, {
    headers: { 'X-Dym-Secret': await readToken(token_file) },
    ca: ca_file && (await readFile(ca_file)),
    // Stated, so that no environment variable can switch it off.
    rejectUnauthorized: true,
    followRedirects: false,
    perMessageDeflate: false,
    maxPayload: 2 * MIB,
  });
}

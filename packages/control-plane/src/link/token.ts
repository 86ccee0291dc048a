import { stat } from 'node:fs/promises';
import { readSecretFile, UserError } from '@dymploy/core';

export async function readToken(path: string): Promise<string> {
  const token = readSecretFile(path);
  if (/^[!-~]{43}$/.test(token) && (await stat(path)).size <= 256) return token;
  throw new UserError(`${path} must hold the builder's token of 43 characters, and nothing else`);
}

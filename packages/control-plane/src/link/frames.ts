// Phoenix channels, version 2: each text message is [join_ref, ref, topic, event, payload].
import { tryParseJson } from '@dymploy/core';

export const TOPIC = 'builder:control';

export interface Frame {
  ref: unknown;
  topic: string;
  event: string;
  payload: unknown;
}

export function encodeFrame({ ref, topic, event, payload }: Frame): string {
  return JSON.stringify(['1', ref, topic, event, payload]);
}

export function decodeFrame(text: string): Frame {
  const parts = tryParseJson(text);
  const [, ref, topic, event, payload] = Array.isArray(parts) && parts.length === 5 ? parts : [];
  if (typeof topic !== 'string' || typeof event !== 'string')
    throw new Error('a message is not a Phoenix frame');
  return { ref, topic, event, payload };
}

import { SECOND, sha256Of } from '@dymploy/core';
import type { BucketObject } from '@dymploy/deploy';
import type { Answer, Client } from './client.ts';

/** An object as a listing shows it. */
export interface Listed {
  etag: string;
  size: number;
  modified: number;
}

const MAX_OBJECTS = 50_000;

/**
 * A listing lacks the metadata that tells an unchanged object. So this process remembers which ETag it last saw
 * with which metadata, and when by the server's clock; a listing then shows that nothing has been written since.
 */
const confirmed = new Map<string, { state: string; at: number }>();

export function remember(client: Client, object: BucketObject, answer: Answer): void {
  const etag = answer.header('etag');
  const at = Date.parse(answer.header('last-modified') ?? answer.header('date') ?? '');
  if (!etag || !at) return;
  if (confirmed.size >= MAX_OBJECTS) confirmed.clear();
  confirmed.set(digest(client.id, object.key), { state: stateOf(client, object, etag), at });
}

export function forget(client: Client, key: string): void {
  confirmed.delete(digest(client.id, key));
}

export function isKnownUnchanged(client: Client, object: BucketObject, { etag, modified }: Listed): boolean {
  const known = confirmed.get(digest(client.id, object.key));
  // Headers carry whole seconds.
  return !!known && modified < known.at + SECOND && known.state === stateOf(client, object, etag);
}

function stateOf({ cacheControl }: Client, { sha256 }: BucketObject, etag: string): string {
  return digest(sha256, etag.replaceAll('"', ''), cacheControl ?? '');
}

/** Short, so that the memory stays small whatever the keys' length. */
function digest(...parts: string[]): string {
  return Buffer.from(sha256Of(parts.join('\n')), 'hex').toString('latin1', 0, 16);
}

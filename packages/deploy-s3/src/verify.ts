import { createHash } from 'node:crypto';
import { sha256Of } from '@dymploy/core';
import type { BucketObject } from '@dymploy/deploy';
import type { Client, Request } from './client.ts';
import { hasStatus, S3Fault } from './faults.ts';
import { tidyUp } from './objects.ts';

/** Whether the server refuses this write under a wrong SHA-256. It must be one that does no harm if accepted. */
export function refusesWrongHash(client: Client, write: Request): Promise<boolean> {
  return client.send({ ...write, sha256: sha256Of(crypto.randomUUID()), once: true }).then(
    () => false,
    (error) => isHashRefusal(error),
  );
}

function isHashRefusal(error: unknown): error is S3Fault {
  return hasStatus(error, 400) && /sha-?256|digest|content hash/i.test(error.message);
}

/** Damage on the way may not happen twice. */
export function sendChecked(client: Client, write: Request) {
  return client.retry(() =>
    client.send(write).catch((error) => {
      throw isHashRefusal(error) ? Object.assign(error, { passing: true }) : error;
    }),
  );
}

export async function readBack(client: Client, { key, sha256 }: BucketObject): Promise<void> {
  const { text } = await client.send({ method: 'GET', key, read: hashOf });
  if (text === sha256) return;
  // Its metadata holds the right hash, so it would pass for unchanged from now on.
  const left = await tidyUp(client, { key }).then(
    () => '',
    () => ', and it could not be deleted: delete it before the next deployment',
  );
  throw new S3Fault(`what the server stored is not what was sent${left}`);
}

async function hashOf(body: AsyncIterable<Buffer>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of body) hash.update(chunk);
  return hash.digest('hex');
}

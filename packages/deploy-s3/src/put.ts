import type { BucketObject, BucketSession } from '@dymploy/deploy';
import type { Client, Request } from './client.ts';
import { forget, remember } from './memory.ts';
import { putInParts } from './multipart.ts';
import { headersOf } from './objects.ts';
import { readBack, refusesWrongHash, sendChecked } from './verify.ts';

export function createPut(client: Client): BucketSession['put'] {
  let serverChecks: Promise<boolean> | undefined;

  async function putWhole(object: BucketObject, body: Uint8Array): Promise<void> {
    const { key, sha256 } = object;
    const write: Request = { method: 'PUT', key, headers: headersOf(client, object), body, sha256 };
    if (!serverChecks && body.length > 0) {
      // The first real object is the probe, so a server that accepts it holds nothing stray.
      serverChecks = refusesWrongHash(client, write);
      await serverChecks;
    }
    const answer = await client.retry(async () => {
      const stored = await sendChecked(client, write);
      if (!(await serverChecks)) await readBack(client, object);
      return stored;
    });
    remember(client, object, answer);
  }

  return (object, content, onOpen) => {
    forget(client, object.key);
    return content instanceof Uint8Array
      ? putWhole(object, content)
      : putInParts(client, object, content, onOpen);
  };
}

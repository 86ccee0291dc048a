import { createHmac, randomBytes } from 'node:crypto';
import { mkdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing, UserError, writeFileAtomic } from '@dymploy/core';

const KEY_BYTES = 32;

export interface Fingerprint {
  hmac: string;
  deployed_at: string;
}

/** By repository. The Go program noted none, so its fingerprint is under the empty name. */
export type Deliveries = ReadonlyMap<string, Fingerprint>;

export interface Fingerprints {
  /** Each change makes a target's value anew. */
  readonly byTarget: ReadonlyMap<string, Deliveries>;
  hmacOf(target: string, secrets: Uint8Array): string;
  /** Resolves once on disk. It takes the place of a fingerprint with no repository. */
  set(target: string, repository: string, fingerprint: Fingerprint | undefined): Promise<void>;
}

export async function openFingerprints(folder: string): Promise<Fingerprints> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const key = await readOrCreateKey(join(folder, 'key'));
  const path = join(folder, 'fingerprints.json');
  const byTarget = new Map<string, Deliveries>();
  for (const [name, fingerprint] of await readFingerprints(path)) {
    const [target = '', repository = ''] = name.split(' ');
    byTarget.set(target, new Map(byTarget.get(target)).set(repository, fingerprint));
  }
  let saving = Promise.resolve();

  function save(): Promise<void> {
    const entries = [...byTarget].flatMap(([target, deliveries]) =>
      [...deliveries].map(([repository, fingerprint]) => [`${target} ${repository}`.trim(), fingerprint]),
    );
    return writeFileAtomic(path, `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`);
  }

  return {
    byTarget,
    hmacOf: (target, secrets) =>
      createHmac('sha256', key).update(`${target}\0`).update(secrets).digest('hex'),
    async set(target, repository, fingerprint) {
      const before = [...(byTarget.get(target) ?? [])];
      const deliveries = new Map(before.filter(([name]) => name && name !== repository));
      if (fingerprint) deliveries.set(repository, fingerprint);
      else if (deliveries.size === before.length) return;
      byTarget.set(target, deliveries);
      saving = saving.then(save, save);
      await saving;
    },
  };
}

async function readOrCreateKey(path: string): Promise<Buffer> {
  const stats = await stat(path).catch(ignoreMissing);
  if (!stats) await writeFileAtomic(path, randomBytes(KEY_BYTES));
  else if (stats.mode & 0o077) throw new UserError(`${path} is open to other users: run chmod 600 ${path}`);
  else if (stats.size !== KEY_BYTES) {
    throw new UserError(
      `${path} has ${stats.size} bytes, not ${KEY_BYTES}: restore it, or remove it and fingerprints.json to start afresh`,
    );
  }
  return readFile(path);
}

async function readFingerprints(path: string): Promise<[string, Fingerprint][]> {
  const text = await readFile(path, 'utf8').catch(ignoreMissing);
  try {
    const entries = Object.entries<Fingerprint>(JSON.parse(text ?? '{}') ?? {});
    const sound = ([, { hmac, deployed_at }]: [string, Fingerprint]) => hmac && Date.parse(deployed_at);
    if (entries.every(sound)) return entries;
  } catch {
    // Refused below, like any other damage.
  }
  throw new UserError(`${path} is damaged: restore it, or remove it to forget which secrets were delivered`);
}

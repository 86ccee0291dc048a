import { mkdir, readdir, readFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing, sha256Of, writeFileAtomic } from '@dymploy/core';

/** Small JSON files by key. A file's time is that of its last use, and losing one only costs time. */
export function records<Value>(folder: string) {
  return {
    async get(key: string): Promise<Value | undefined> {
      const path = join(folder, sha256Of(key));
      const value = await readRecord<Value>(path);
      if (value) await utimes(path, new Date(), new Date()).catch(ignoreMissing);
      return value;
    },
    async set(key: string, value: Value): Promise<void> {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFileAtomic(join(folder, sha256Of(key)), JSON.stringify(value));
    },
  };
}

export function readRecord<Value>(path: string): Promise<Value | undefined> {
  return readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
}

/** The entries of a folder that were last used over `age` milliseconds ago. */
export async function* unusedFor(age: number, folder: string): AsyncGenerator<string> {
  for (const name of (await readdir(folder).catch(ignoreMissing)) ?? []) {
    const stats = await stat(join(folder, name)).catch(ignoreMissing);
    if (stats && Date.now() - stats.mtimeMs > age) yield join(folder, name);
  }
}

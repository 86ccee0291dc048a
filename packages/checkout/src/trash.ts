import { randomUUID } from 'node:crypto';
import { chmod, lstat, mkdir, rename, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing, removeTree, subfolders } from '@dymploy/core';

/** Moving a folder here is instant, so no job waits while the last one's `node_modules` is deleted. */
export interface Trash {
  discard(path: string | Buffer): Promise<void>;
  /** Never rejects: what cannot be deleted, such as another user's files, stays set aside. */
  empty(): Promise<void>;
}

export function createTrash(folder: string): Trash {
  let emptied = Promise.resolve();
  return {
    async discard(path) {
      const stats = await lstat(path).catch(ignoreMissing);
      if (!stats) return;
      if (!stats.isDirectory()) return unlink(path);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      // Moving a folder needs the right to write in it.
      await chmod(path, 0o700);
      await rename(path, join(folder, randomUUID()));
    },
    empty() {
      emptied = emptied
        .then(async () => {
          for (const name of await subfolders(folder)) await removeTree(join(folder, name)).catch(() => {});
        })
        .catch(() => {});
      return emptied;
    },
  };
}

import { chmodSync, type Dirent, lstatSync, unlinkSync } from 'node:fs';
import { type BytePath, createPacer, folderEntries, onDisk, SECOND, toBytePath } from '@dymploy/core';
import type { Trash } from './trash.ts';
import type { Tree } from './tree.ts';

export interface SweepOptions {
  tree: Tree;
  trash: Trash;
  /** Whether the submodules' folders get a sweep of their own. */
  submodules: boolean;
  /** When git last wrote files here, in Unix milliseconds. */
  checkedOutAt: number;
  signal?: AbortSignal | undefined;
}

/**
 * Removes from a work tree all that the commit does not hold, before git looks at it. `git clean` is not enough:
 * it leaves pipes, folder modes and a `.git` in a tracked folder, and it reads what the build left.
 */
export async function sweep(folder: string, options: SweepOptions): Promise<void> {
  const { tree, trash, submodules, checkedOutAt, signal } = options;
  const root = `${toBytePath(folder)}/`;
  const pacer = createPacer(signal);

  async function visit(prefix: BytePath): Promise<void> {
    const here = onDisk(root + prefix);
    const { mode, ctimeMs, size } = lstatSync(here);
    if (prefix && (mode & 0o7777) !== 0o755) chmodSync(here, 0o755);
    // Git compares whole seconds, so it misses a chmod made within the second in which it wrote the file.
    const justWritten = ctimeMs > checkedOutAt - 2 * SECOND;
    for (const entry of await folderEntries(root + prefix, size)) {
      if (pacer.due()) await pacer.rest();
      const name = prefix + entry.name;
      const kind = tree.kinds.get(name);
      if (name === '.git') continue;
      if (!entry.isDirectory()) {
        if (!belongs(entry, name, justWritten)) unlinkSync(onDisk(root + name));
      } else if (kind === 'submodule' && submodules) {
        chmodSync(onDisk(root + name), 0o755);
        await trash.discard(onDisk(`${root + name}/.git`));
      } else if (kind === 'folder') await visit(`${name}/`);
      else await trash.discard(onDisk(root + name));
    }
  }

  function belongs(entry: Dirent, name: BytePath, checkMode: boolean): boolean {
    const kind = tree.kinds.get(name);
    if (kind === 'link') return entry.isSymbolicLink();
    if (kind !== 'file' || !entry.isFile()) return false;
    return !checkMode || [0o644, 0o755].includes(lstatSync(onDisk(root + name)).mode & 0o7777);
  }

  await visit('');
}

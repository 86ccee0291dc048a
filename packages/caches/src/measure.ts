import { lstatSync } from 'node:fs';
import { createPacer, folderEntries, hasErrorCode, onDisk, toBytePath } from '@dymploy/core';

/** The size of a folder's regular files, following no link. Not `whole` if a part of it cannot be looked into. */
export async function measure(folder: string): Promise<{ bytes: number; whole: boolean }> {
  const pacer = createPacer();
  const size = { bytes: 0, whole: true };
  const pending = [toBytePath(folder)];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    if (pacer.due()) await pacer.rest();
    try {
      const stats = lstatSync(onDisk(path));
      if (stats.isFile()) size.bytes += stats.size;
      if (!stats.isDirectory()) continue;
      for (const { name } of await folderEntries(path, stats.size)) pending.push(`${path}/${name}`);
    } catch (error) {
      // A build may be at work in it.
      if (hasErrorCode(error, 'EACCES', 'ENAMETOOLONG', 'ELOOP')) size.whole = false;
      else if (!hasErrorCode(error, 'ENOENT', 'ENOTDIR')) throw error;
    }
  }
  return size;
}

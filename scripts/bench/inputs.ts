// Real files, from this project's own dependencies, so that nothing is shaped to suit the code.
import { randomBytes } from 'node:crypto';
import { appendFileSync, copyFileSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { KIB, MIB } from '@dymploy/core';
import { scratchFolder } from '@dymploy/testkit/scratch';

const PACKAGES = join(import.meta.dirname, '../../node_modules/.pnpm');

/** Sources, maps and documents of up to 256 KiB, in their own folders. They repeat when they run out. */
export function copySmallFiles(root: string, { count = Infinity, bytes = Infinity }): number {
  const sources = filesIn(PACKAGES).filter(({ path, size }) => size <= 256 * KIB && !path.includes('/.git'));
  let copied = 0;
  for (let total = 0; copied < count && total < bytes; copied++) {
    const { path, size } = sources[copied % sources.length] as (typeof sources)[number];
    const name = relative(PACKAGES, path).replaceAll('/node_modules/', '/');
    const copy = join(root, `set-${Math.floor(copied / sources.length)}`, name);
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(path, copy);
    total += size;
  }
  return copied;
}

/** Node itself and the two largest programs among the dependencies. */
export function copyBinaries(root: string): number {
  const largest = filesIn(PACKAGES).sort((a, b) => b.size - a.size);
  const paths = [process.execPath, ...largest.slice(0, 2).map(({ path }) => path)];
  for (const [index, path] of paths.entries()) copyFileSync(path, join(root, `program-${index}`));
  return paths.length;
}

/** A file that does not compress, so that its archive is as large. */
export function randomFile(megabytes: number): string {
  const path = join(scratchFolder('random'), 'data');
  for (let left = megabytes * 1e6; left > 0; left -= MIB)
    appendFileSync(path, randomBytes(Math.min(left, MIB)));
  return path;
}

export function filesIn(folder: string): { path: string; size: number }[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path);
    return entry.isFile() ? [{ path, size: statSync(path).size }] : [];
  });
}

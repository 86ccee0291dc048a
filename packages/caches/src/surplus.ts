import { repositoryKey } from '@dymploy/core';
import { type Cache, readPointer } from './layout.ts';

/** Every branch and pull request gets a copy of each cache, so a size limit alone would bound nothing. */
const SCOPES_KEPT = 10;

/** The last use of each cache that has too many more recently used namesakes in its repository. */
export async function surplusOf(caches: Cache[]): Promise<Map<Cache, Date>> {
  const uses: [Cache, Date][] = [];
  for (const cache of caches) {
    const pointer = await readPointer(cache);
    if (pointer) uses.push([cache, pointer.lastUsed]);
  }
  const counts = new Map<string, number>();
  const isSurplus = ([{ repository, name }]: [Cache, Date]) => {
    const key = `${repositoryKey(repository)} ${name}`;
    const newer = counts.get(key) ?? 0;
    counts.set(key, newer + 1);
    return newer >= SCOPES_KEPT;
  };
  return new Map(uses.sort(([, a], [, b]) => b.getTime() - a.getTime()).filter(isSurplus));
}

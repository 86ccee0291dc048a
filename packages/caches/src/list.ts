import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { type CacheInfo, ignoreMissing, repositoryKey } from '@dymploy/core';
import { generationsOf, readPointer } from './layout.ts';
import { measure } from './measure.ts';
import { type CacheFilter, selectCaches } from './select.ts';
import type { State } from './state.ts';

const ORDER = ['repository', 'scope', 'name', 'generation'] as const;

export async function list(state: State, filter: CacheFilter): Promise<CacheInfo[]> {
  const found: CacheInfo[] = [];
  for (const cache of await selectCaches(state.root, filter)) {
    const pointer = await readPointer(cache);
    for (const generation of await generationsOf(cache)) {
      const folder = join(cache.folder, generation);
      const current = pointer?.generation === generation ? pointer : undefined;
      const lastUsed = current?.lastUsed ?? (await lstat(folder).catch(ignoreMissing))?.ctime;
      if (!lastUsed) continue;
      found.push({
        repository: repositoryKey(cache.repository),
        name: cache.name,
        scope: cache.scope,
        generation,
        ...(current?.key && { key: current.key }),
        bytes: (await measure(folder)).bytes,
        last_used: lastUsed.toISOString(),
        in_use: state.isLeased(folder),
        retired: !current,
      });
    }
  }
  return found.sort((a, b) => {
    const field = ORDER.find((name) => a[name] !== b[name]) ?? 'name';
    return a[field] < b[field] ? -1 : 1;
  });
}

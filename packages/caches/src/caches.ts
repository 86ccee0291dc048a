import type { CacheInfo } from '@dymploy/core';
import { acquire, type CacheLease, type CacheRequest } from './acquire.ts';
import { list } from './list.ts';
import { type CacheBounds, type Invalidation, invalidate, prune } from './remove.ts';
import type { CacheFilter } from './select.ts';
import { createState } from './state.ts';

export interface Caches {
  acquire(request: CacheRequest): Promise<CacheLease>;
  /** Sorted by repository, scope, name and generation. */
  list(filter?: CacheFilter): Promise<CacheInfo[]>;
  invalidate(request: Invalidation): Promise<{ invalidated: number; freed_bytes: number }>;
  /** Resolves to how many generations it removed. */
  prune(bounds: CacheBounds): Promise<number>;
}

/** Make one for each folder: only it knows which caches are in use. */
export function createCaches(cacheDir: string): Caches {
  const state = createState(cacheDir);
  return {
    acquire: (request) => acquire(state, request),
    list: (filter = {}) => list(state, filter),
    invalidate: (request) => invalidate(state, request),
    prune: (bounds) => prune(state, bounds),
  };
}

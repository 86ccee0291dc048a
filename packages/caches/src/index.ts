export type { CacheLease, CacheRequest } from './acquire.ts';
export { type Caches, createCaches } from './caches.ts';
export type { CacheBounds, Invalidation } from './remove.ts';
export type { CacheFilter } from './select.ts';

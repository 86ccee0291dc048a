import { ahead } from '@dymploy/core';

/** Calls `work` once for each key. */
export function memoized<Key, Result>(work: (key: Key) => Promise<Result>): (key: Key) => Promise<Result> {
  const results = new Map<Key, Promise<Result>>();
  return (key) => {
    const result = results.get(key) ?? ahead(work(key));
    results.set(key, result);
    return result;
  };
}

import { isDeepStrictEqual } from 'node:util';
import type { Config } from './schema/config.ts';

/** The top-level keys that differ and that a reload cannot apply. */
export function keysNeedingRestart(old: Config, next: Config): string[] {
  // Accepted applications were checked against the targets as they are.
  const reloadable = ['policy', 'build_secrets', ...(old.control_plane ? [] : ['targets'])];
  const keys = Object.keys({ ...old, ...next }) as (keyof Config)[];
  return keys.filter((key) => !reloadable.includes(key) && !isDeepStrictEqual(old[key], next[key])).sort();
}

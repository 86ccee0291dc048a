import { compileNameGlob } from '@dymploy/core';

export function matchesName(patterns: string[] | undefined, name: string): boolean {
  return patterns?.some((pattern) => compileNameGlob(pattern)(name)) ?? false;
}

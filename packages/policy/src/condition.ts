import { compilePathGlob, isGlob, type Matcher, type Revision, splitRef } from '@dymploy/core';
import { matchesName } from './names.ts';

/** A manifest's `when`. The ref and the paths must both match. An empty list is as good as none. */
export interface Condition {
  branches?: string[];
  tags?: string[];
  /** `true` selects pull requests, besides any `branches` and `tags`; `false` leaves them out. */
  pull_request?: boolean;
  paths?: string[];
  paths_ignore?: string[];
}

export function matchesRef(
  when: Condition | undefined,
  { ref, pullRequest }: Pick<Revision, 'ref' | 'pullRequest'>,
): boolean {
  const selects = Boolean(when?.branches?.length || when?.tags?.length || when?.pull_request);
  if (pullRequest) return when?.pull_request ?? !selects;
  if (!selects) return true;
  const { kind, name } = splitRef(ref);
  return kind !== 'other' && matchesName(kind === 'branch' ? when?.branches : when?.tags, name);
}

export function needsPaths(when: Condition | undefined): boolean {
  return Boolean(when?.paths?.length || when?.paths_ignore?.length);
}

/** Whether some changed file is in `paths`, if that is given, and not in `paths_ignore`. */
export function matchesPaths(when: Condition | undefined, changedPaths: readonly string[]): boolean {
  if (!needsPaths(when)) return true;
  const wanted = when?.paths?.length ? pathMatcher(when.paths) : () => true;
  const ignored = pathMatcher(when?.paths_ignore ?? []);
  return changedPaths.some((path) => wanted(path) && !ignored(path));
}

/** A plain name, or a pattern that ends in a slash, also stands for all that is below it. */
function pathMatcher(patterns: string[]): Matcher {
  const matchers = patterns.map((pattern) => {
    if (pattern.endsWith('/')) return compilePathGlob(`${pattern}**`);
    return compilePathGlob(isGlob(pattern) ? pattern : `${pattern}/**`);
  });
  return (path) => matchers.some((matches) => matches(path));
}

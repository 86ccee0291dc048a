import { type Revision, sha256Of, splitRef } from '@dymploy/core';

export const SHARED_SCOPE = 'repository';
export const TAGS_SCOPE = '@tags';

const MAX_FOLDER_NAME = 200;

/** The scope that a job writes. A pull request has its own, whatever the server's setting. */
export function scopeOf({ ref, pullRequest }: Revision, setting: 'repository' | 'branch'): string {
  if (pullRequest) return `@pull-${pullRequest.number}`;
  return setting === 'repository' ? SHARED_SCOPE : scopeOfRef(ref);
}

export function scopeOfRef(ref: string): string {
  const { kind, name } = splitRef(ref);
  if (kind === 'branch') return shortened(`@branch-${name}`);
  return kind === 'tag' ? TAGS_SCOPE : '@other';
}

/** A name too long for a folder ends in its hash. No ref holds a `~`, so it equals no other scope. */
export function shortened(scope: string): string {
  if (scopeFolder(scope).length <= MAX_FOLDER_NAME) return scope;
  return `${[...scope].slice(0, 20).join('')}~${sha256Of(scope).slice(0, 32)}`;
}

export function isScope(text: string): boolean {
  return /^(repository|@tags|@other|@pull-\d+|@branch-.+)$/.test(text);
}

export function scopeFolder(scope: string): string {
  return encodeURIComponent(scope).replace(/^%40/, '@');
}

/** `undefined` for a folder that is no scope's. */
export function scopeInFolder(name: string): string | undefined {
  try {
    const scope = decodeURIComponent(name);
    return isScope(scope) && scopeFolder(scope) === name ? scope : undefined;
  } catch {
    return undefined;
  }
}

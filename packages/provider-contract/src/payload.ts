// Checked reads of untrusted JSON. Each throws `MalformedPayload`, which a hook answers as `malformed`.
import {
  BRANCHES,
  isCommitId,
  isValidRef,
  isValidRepository,
  type PullRequest,
  type Repository,
  TAGS,
} from '@dymploy/core';
import type { ForgeEvent } from './provider.ts';

export class MalformedPayload extends Error {
  override name = 'MalformedPayload';

  constructor(what: string) {
    super(`the forge sent no valid ${what}`);
  }
}

/** The value at a path, or `undefined` if any part of the way is missing or null. */
export function at(value: unknown, ...path: string[]): unknown {
  let found = value;
  for (const key of path) found = (found as Record<string, unknown> | null | undefined)?.[key];
  return found ?? undefined;
}

export function optionalTextAt(value: unknown, ...path: string[]): string | undefined {
  const found = at(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

export function textAt(value: unknown, ...path: string[]): string {
  return optionalTextAt(value, ...path) || malformed(path.join('.'));
}

/** A positive integer. */
export function idAt(value: unknown, ...path: string[]): number {
  const found = at(value, ...path) as number;
  return Number.isSafeInteger(found) && found > 0 ? found : malformed(path.join('.'));
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : malformed(path.join('.'));
}

export function commitAt(value: unknown, ...path: string[]): string {
  const commit = textAt(value, ...path);
  return isCommitId(commit) && !isNoCommit(commit) ? commit : malformed(path.join('.'));
}

/** Git writes a ref that is gone as all zeros. */
export function isNoCommit(id: string): boolean {
  return /^(0{40}|0{64})$/.test(id);
}

export function checkedRef(ref: string): string {
  return isValidRef(ref) ? ref : malformed('ref');
}

export function fullRef(kind: 'branch' | 'tag', name: string): string {
  return checkedRef((kind === 'tag' ? TAGS : BRANCHES) + name);
}

export function checkedRepository(repository: Repository): Repository {
  return isValidRepository(repository) ? repository : malformed('repository name');
}

/** From `owner/repo`, where the owner may nest. */
export function repositoryAt(provider: string, value: unknown, ...path: string[]): Repository {
  const name = textAt(value, ...path);
  const slash = Math.max(name.lastIndexOf('/'), 0);
  return checkedRepository({ provider, owner: name.slice(0, slash), repo: name.slice(slash + 1) });
}

export function pushEvent(
  repository: Repository,
  ref: string,
  commit: string,
  { pullRequest, ...facts }: { pullRequest?: PullRequest; message?: string; needsTip?: boolean } = {},
): ForgeEvent {
  return {
    type: 'push',
    revision: { ...repository, ref, commit, ...(pullRequest && { pullRequest }) },
    ...facts,
  };
}

/** `source` and `target` identify the two repositories. Unless both are known and equal, it is a fork. */
export function checkedPullRequest(
  number: number,
  { base, head, source, target }: { base: string; head?: string; source: unknown; target: unknown },
): PullRequest {
  fullRef('branch', base);
  const own = Boolean(source) && source === target && head !== undefined && isValidRef(BRANCHES + head);
  return own ? { number, base, head, fork: false } : { number, base, fork: true };
}

export function malformed(what: string): never {
  throw new MalformedPayload(what);
}

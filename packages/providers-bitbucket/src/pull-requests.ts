// Bitbucket keeps no ref for a pull request. It gets one in name only, which the API resolves to a branch.
import type { Repository } from '@dymploy/core';
import { at, type ForgeApi, repositoryAt, textAt } from '@dymploy/provider-contract';

export function pullRequestRef(number: number): string {
  return `refs/pull-requests/${number}/from`;
}

export function pullRequestNumber(ref: string): number | undefined {
  return Number(/^refs\/pull-requests\/(\d+)\/from$/.exec(ref)?.[1]) || undefined;
}

export function repositoryPath({ owner, repo }: Repository): string {
  return `/repositories/${owner}/${repo}`;
}

/** Where a pull request's commits are; `undefined` if its fork was deleted. */
export async function findSource(api: ForgeApi, target: Repository, number: number, signal: AbortSignal) {
  const request = await api({ path: `${repositoryPath(target)}/pullrequests/${number}` }, signal);
  if (!at(request, 'source', 'repository')) return undefined;
  return {
    open: at(request, 'state') === 'OPEN',
    repository: repositoryAt(target.provider, request, 'source', 'repository', 'full_name'),
    branch: textAt(request, 'source', 'branch', 'name'),
  };
}

import type { PullRequest, Repository } from '@dymploy/core';
import { ignoreStatus } from './forge-api.ts';
import type { GitAccess } from './git-access.ts';
import { ForgeError, type PullRequests } from './provider.ts';

export interface PullRequestSource {
  /** The API's description of one. */
  get(repository: Repository, number: number, signal: AbortSignal): Promise<unknown>;
  /** Reads that description; `undefined` unless it is open. */
  readOpen(answer: unknown): PullRequest | undefined;
  list: PullRequests['list'];
}

export function createPullRequests({ get, readOpen, list }: PullRequestSource): PullRequests {
  /** By owner, as a GitHub App has a quota for each. Git has none, so branches and tags go on meanwhile. */
  const pauses = new Map<string, { until: number; error: ForgeError }>();

  async function unlessPaused<Value>({ owner }: Repository, ask: () => Promise<Value>): Promise<Value> {
    const pause = pauses.get(owner.toLowerCase());
    if (pause && performance.now() < pause.until) throw pause.error;
    return ask().catch((error) => {
      if (error instanceof ForgeError && error.retryAfter)
        pauses.set(owner.toLowerCase(), { until: performance.now() + error.retryAfter, error });
      throw error;
    });
  }

  return {
    async find(repository, ref, signal) {
      const number = pullRequestNumber(ref);
      if (!number) return undefined;
      const answer = await unlessPaused(repository, () => get(repository, number, signal)).catch(
        ignoreStatus(404),
      );
      return answer === undefined ? undefined : readOpen(answer);
    },
    list: (repository, signal) => unlessPaused(repository, () => list(repository, signal)),
  };
}

/** For a forge that keeps `<folder>/N/head`. Git spends no API quota, so only one that has moved costs any. */
export function listPullRequestRefs({ askGit }: GitAccess, folder: string): PullRequests['list'] {
  return async (repository, signal) =>
    (await askGit(repository, { patterns: [`${folder}/*/head`], signal })).refs;
}

export function pullRequestNumber(ref: string): number | undefined {
  return Number(/^refs\/(?:pull|merge-requests|pull-requests)\/(\d+)\/\w+$/.exec(ref)?.[1]) || undefined;
}

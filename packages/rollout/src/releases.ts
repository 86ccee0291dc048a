import type { Release, Repository, TargetReleases } from '@dymploy/core';
import type { Database } from '@dymploy/store';
import { liveRun, type Run, runsOf } from './history.ts';
import type { LedgerEntry } from './ledger.ts';
import { readLocks } from './locks.ts';
import type { Services } from './services.ts';

export async function listReleases(
  { ledger, store }: Services,
  repository?: Repository,
): Promise<TargetReleases[]> {
  const keyOf = (item: { repository: string; target: string }) =>
    `${item.repository.toLowerCase()} ${item.target}`;
  const shown = new Map((await ledger.list(repository)).map((entry) => [keyOf(entry), show(entry)]));
  for (const lock of await readLocks(store.db, repository)) {
    const unused: TargetReleases = {
      repository: lock.repository,
      target: lock.target,
      state: 'empty',
      kept: [],
    };
    shown.set(keyOf(lock), { ...(shown.get(keyOf(lock)) ?? unused), lock });
  }
  return [...shown].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, releases]) => releases);
}

export async function sparedJobs(db: Database): Promise<Set<string>> {
  const rows = await db.selectFrom('target_histories').select('history').execute();
  const runs = rows.flatMap(({ history }) => runsOf(JSON.parse(history)));
  return new Set(runs.flatMap(({ job, holder }) => [job, holder.job]));
}

export function releaseOf({ job, number, revision: { ref, commit }, at }: Run): Release {
  return { job, number, ref, commit, at };
}

function show({ repository, target, history, busy }: LedgerEntry): TargetReleases {
  const live = liveRun(history);
  const doubt = history.attempts[busy ? 1 : 0]?.state;
  return {
    repository,
    target,
    state: doubt ?? (live ? 'live' : 'empty'),
    ...(live && { live: releaseOf(live) }),
    kept: history.good.filter((run) => doubt || run !== live).map(releaseOf),
    ...(history.held && { held: releaseOf(history.held) }),
  };
}

import { DAY, type Revision, repositoryKey } from '@dymploy/core';
import type { Store } from '@dymploy/store';

/** Forgetting is safe: with nothing to compare, a step runs. */
const REMEMBERED_FOR = 90 * DAY;

/** Steps are known by position, which holds because a changed manifest runs them all. */
export interface StepHistory {
  lastSuccesses(revision: Revision): Promise<Map<number, string>>;
  /** A step that has not passed is forgotten, so that it runs again whatever changes next. */
  record(revision: Revision, step: number, passed: boolean): Promise<void>;
  prune(): Promise<void>;
}

export function createStepHistory(store: Store): StepHistory {
  return {
    async lastSuccesses(revision) {
      const rows = await store.db
        .selectFrom('step_successes')
        .select(['step', 'commit'])
        .where('repository', '=', repositoryKey(revision))
        .where('ref', '=', revision.ref)
        .execute();
      return new Map(rows.map(({ step, commit }) => [step, commit]));
    },
    async record(revision, step, passed) {
      const key = { repository: repositoryKey(revision), ref: revision.ref, step };
      const row = { ...key, commit: revision.commit, at: Date.now() };
      await store.write<unknown>((write) =>
        passed
          ? write.replaceInto('step_successes').values(row).execute()
          : write
              .deleteFrom('step_successes')
              .where((where) => where.and(key))
              .execute(),
      );
    },
    async prune() {
      await store.write((write) =>
        write
          .deleteFrom('step_successes')
          .where('at', '<', Date.now() - REMEMBERED_FOR)
          .execute(),
      );
    },
  };
}

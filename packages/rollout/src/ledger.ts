import { type Repository, repositoryKey, repositoryName } from '@dymploy/core';
import type { Database, Store, Write } from '@dymploy/store';
import { EMPTY_HISTORY, type History } from './history.ts';

export interface LedgerEntry {
  /** As it is shown. */
  repository: string;
  target: string;
  history: History;
  /** Its latest attempt is still under way in this process, and so was not cut off. */
  busy: boolean;
}

export type Ledger = ReturnType<typeof createLedger>;

/** The stored history of every repository on every target. */
export function createLedger(store: Store) {
  const busy = new Set<string>();

  return {
    read: (repository: Repository, target: string) => readHistory(store.db, repository, target),

    async list(repository?: Repository): Promise<LedgerEntry[]> {
      let query = store.db.selectFrom('target_histories').selectAll().orderBy('repository').orderBy('target');
      if (repository) query = query.where('repository', '=', repositoryKey(repository));
      return (await query.execute()).map((row) => {
        const { name, ...history } = JSON.parse(row.history) as History & { name: string };
        return {
          repository: name,
          target: row.target,
          history,
          busy: busy.has(`${row.repository} ${row.target}`),
        };
      });
    },

    /** Resolves to the history as it was, once the change is on disk. */
    change: (
      repository: Repository,
      target: string,
      change: (history: History, transaction: Write) => History | Promise<History>,
    ) =>
      store.write(async (transaction) => {
        const before = await readHistory(transaction, repository, target);
        const history = JSON.stringify({
          ...(await change(before, transaction)),
          name: repositoryName(repository),
        });
        await transaction
          .replaceInto('target_histories')
          .values({ repository: repositoryKey(repository), target, history })
          .execute();
        return before;
      }),

    async whileBusy<Result>(repository: Repository, target: string, work: () => Promise<Result>) {
      const key = `${repositoryKey(repository)} ${target}`;
      busy.add(key);
      try {
        return await work();
      } finally {
        busy.delete(key);
      }
    },
  };
}

async function readHistory(db: Database, repository: Repository, target: string): Promise<History> {
  const row = await db
    .selectFrom('target_histories')
    .select('history')
    .where('repository', '=', repositoryKey(repository))
    .where('target', '=', target)
    .executeTakeFirst();
  return row ? JSON.parse(row.history) : EMPTY_HISTORY;
}

import { existsSync } from 'node:fs';
import type { Config } from '@dymploy/config';
import { REGISTRY_FORMAT } from '@dymploy/control-plane';
import { type Job, repositoryKey, silentLogger } from '@dymploy/core';
import { openQueue } from '@dymploy/queue';
import { openShared, openStore, type Store } from '@dymploy/store';
import { sql } from 'kysely';
import type { JobInput } from '../job-input.ts';
import type { Layout } from '../layout.ts';

const REASON = 'restored from a backup';

export interface Settled {
  unfinished: Job[];
  /** The repositories whose targets were locked. */
  locked: string[];
}

/**
 * Checks that this version can open the restored databases, and ends their unfinished jobs: those may have run
 * since, and must not deploy an old commit now. Catch-up builds the tips of their refs instead.
 */
export async function settle(layout: Layout, config: Config, { lock }: { lock: boolean }): Promise<Settled> {
  if (existsSync(layout.registry)) await (await openShared(layout.registry, REGISTRY_FORMAT)).db.destroy();
  const store = await openStore(layout.database);
  try {
    const rows = await store.db
      .selectFrom('jobs')
      .select(['job', 'input'])
      .where('state', 'in', ['queued', 'running'])
      .orderBy('position')
      .execute();
    const queue = await openQueue<JobInput>({
      store,
      logger: silentLogger,
      logsDir: layout.logs,
      settings: config.queue,
      runner: () => Promise.reject(new Error('this queue is never started')),
    });
    await Promise.all([
      ...queue.active().map(({ job }) => queue.abort(job.id, REASON)),
      ...rows.map(({ input }) => owe(store, JSON.parse(input))),
    ]);
    return {
      unfinished: rows.map(({ job }) => JSON.parse(job)),
      locked: lock ? await lockTargets(store) : [],
    };
  } finally {
    await store.close();
  }
}

/** The backup knows of no later lock or rollback, so catch-up would put back the very commit that was taken off. */
async function lockTargets(store: Store): Promise<string[]> {
  const { rows } = await store.write((write) =>
    sql<{
      name: string;
    }>`insert or ignore into target_locks (repository, target, name, reason, locked_by, locked_at)
      select repository, target, history ->> 'name', ${REASON}, 'restore', ${new Date().toISOString()}
      from target_histories returning name`.execute(write),
  );
  return [...new Set(rows.map(({ name }) => name))];
}

async function owe(store: Store, { revision, work }: JobInput): Promise<void> {
  if (work.type !== 'build') return;
  await store.write((write) =>
    write
      .updateTable('refs')
      .set({ admitted: null, owed: 1 })
      .where('repository', '=', repositoryKey(revision))
      .where('ref', '=', revision.ref)
      .where('admitted', '=', revision.commit)
      .execute(),
  );
}

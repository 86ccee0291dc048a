import { setImmediate } from 'node:timers/promises';
import { DAY, isFinished } from '@dymploy/core';
import { sql } from 'kysely';
import type { QueueOptions } from './contract.ts';
import { removeLog } from './log/job-log.ts';
import { logPaths } from './log/read.ts';

const PAGE = 250;

/** Walks history from its newest job, a page at a time, and returns how many it removed. */
export async function pruneJobs<Input>(
  { store, settings, logsDir }: QueueOptions<Input>,
  spared: ReadonlySet<string>,
): Promise<number> {
  const mostKept = settings.keep_jobs || Number.POSITIVE_INFINITY;
  const oldestKept = settings.keep_days ? Date.now() - settings.keep_days * DAY : Number.NEGATIVE_INFINITY;
  const names = new Set<string>();
  let finished = 0;
  let removed = 0;
  for (let before = Number.MAX_SAFE_INTEGER; ; await setImmediate()) {
    const rows = await store.db
      .selectFrom('jobs')
      .select(['position', 'id', 'name_key', 'state', sql<string>`job ->> 'finished_at'`.as('finished_at')])
      .where('position', '<', before)
      .orderBy('position', 'desc')
      .limit(PAGE)
      .execute();
    if (rows.length === 0) return removed;
    const ids: string[] = [];
    for (const row of rows) {
      const expired = isFinished(row) && (++finished > mostKept || Date.parse(row.finished_at) < oldestKept);
      if (expired && names.has(row.name_key) && !spared.has(row.id)) ids.push(row.id);
      names.add(row.name_key);
      before = row.position;
    }
    if (ids.length === 0) continue;
    // Logs go first: a kill then leaves no file without a job, and a full disk has room for the write.
    await Promise.all(ids.map((id) => removeLog(logPaths(logsDir, id))));
    await store.write((write) => write.deleteFrom('jobs').where('id', 'in', ids).execute());
    removed += ids.length;
  }
}

import { setImmediate } from 'node:timers/promises';
import type { Job, JobState } from '@dymploy/core';
import type { Database, JobTables } from '@dymploy/store';
import { type Selectable, sql } from 'kysely';
import type { JobFilter } from './contract.ts';
import { originKey, selectById } from './job-table.ts';
import { jobNotFound } from './refusal.ts';

const STATES: JobState[] = ['queued', 'running', 'succeeded', 'failed', 'aborted', 'interrupted'];
const PAGE = 1000;

/** Newest first. With no limit, or 0, all of them. */
export async function listJobs(db: Database, filter: JobFilter): Promise<Job[]> {
  const limit = filter.limit || Number.POSITIVE_INFINITY;
  const jobs: Job[] = [];
  let before = filter.before ? await positionOf(db, filter.before) : Number.MAX_SAFE_INTEGER;
  for (;;) {
    const rows = await selectPage(db, filter, before, Math.min(PAGE, limit - jobs.length)).execute();
    for (const { job, position } of rows) {
      jobs.push(JSON.parse(job));
      before = position;
    }
    if (rows.length < PAGE || jobs.length >= limit) return jobs;
    await setImmediate();
  }
}

/** Each state is one ordered range of an index. SQLite merges the ranges, and reads no further than the page. */
export function selectPage(db: Database, filter: JobFilter, before: number, size: number) {
  const { name, number, origin } = filter;
  const table = sql<
    Selectable<JobTables['jobs']>
  >`(select * from jobs indexed by ${sql.id(indexFor(filter))})`;
  let matching = db.selectFrom(table.as('jobs')).select(['position', 'job']).where('position', '<', before);
  if (name !== undefined) matching = matching.where('name_key', '=', name.toLowerCase());
  if (number !== undefined) matching = matching.where('number', '=', number);
  if (origin) matching = matching.where('origin_key', '=', originKey(origin));
  if (origin?.request !== undefined) matching = matching.where('origin_request', '=', origin.request);
  return [...new Set(filter.states?.length ? filter.states : STATES)]
    .map((state) => matching.where('state', '=', state))
    .reduce((all, range) => all.unionAll(range))
    .orderBy('position', 'desc')
    .limit(size);
}

/** Named, because without statistics SQLite may take one that walks all of history. */
function indexFor({ name, number, origin }: JobFilter): string {
  if (origin?.request !== undefined) return 'jobs_by_request';
  if (number !== undefined) return 'jobs_by_number';
  if (origin) return 'jobs_by_origin';
  return name === undefined ? 'jobs_by_state' : 'jobs_by_name';
}

async function positionOf(db: Database, id: string): Promise<number> {
  return (await selectById(db, id).executeTakeFirstOrThrow(jobNotFound)).position;
}

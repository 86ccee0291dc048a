import { randomUUID } from 'node:crypto';
import { isFinished, type Job } from '@dymploy/core';
import type { Database, JobTables, Write } from '@dymploy/store';
import type { Insertable, Selectable } from 'kysely';
import type { JobFilter, NewJob, QueueOptions } from './contract.ts';
import type { Ticket } from './waiting-line.ts';

type Row = Selectable<JobTables['jobs']>;

export interface StoredJob<Input> {
  job: Job;
  input: Input;
  ticket: Ticket;
}

export type JobTable<Input> = ReturnType<typeof createJobTable<Input>>;

/** Every write of a job. The stored row decides each change, so writes that share a commit see each other. */
export function createJobTable<Input>({ store, recordChange }: QueueOptions<Input>) {
  const nextNumber = store.precompile((db, { name_key }: Pick<Row, 'name_key'>) =>
    db
      .insertInto('run_counters')
      .values({ name_key, number: 1 })
      .onConflict((conflict) => conflict.doUpdateSet((eb) => ({ number: eb('number', '+', 1) })))
      .returning('number'),
  );
  const insertRow = store.precompile((db, row: Insertable<JobTables['jobs']>) => {
    const { id, name_key, number, state, urgent, rival_key, origin_key, origin_request, job, input } = row;
    return db
      .insertInto('jobs')
      .values({ id, name_key, number, state, urgent, rival_key, origin_key, origin_request, job, input })
      .returning('position');
  });
  const updateRow = store.precompile(
    (db, { id, state, rival_key, job }: Pick<Row, 'id' | 'state' | 'rival_key' | 'job'>) =>
      db.updateTable('jobs').set({ state, rival_key, job }).where('id', '=', id),
  );
  const byId = store.precompile((db, { id }: Pick<Row, 'id'>) => selectById(db, id));
  const byRival = store.precompile((db, { key, limit }: { key: string; limit: number }) =>
    db.selectFrom('jobs').selectAll().where('rival_key', '=', key).orderBy('position').limit(limit),
  );

  return {
    find: (write: Write, id: string) => byId(write, { id }).map(parseRow<Input>)[0],
    /** The waiting and running jobs of the same name, ref, kind and application. */
    rivalsOf: (write: Write, job: NewJob<Input>, limit = -1) =>
      byRival(write, { key: rivalKey(job), limit }).map(parseRow<Input>),

    async insert(write: Write, id: string, wanted: NewJob<Input>): Promise<StoredJob<Input>> {
      const { name, kind, ref, commit, input, retryOf, origin, urgent = false } = wanted;
      const nameKey = name.toLowerCase();
      const number = nextNumber(write, { name_key: nameKey })[0]?.number as number;
      const job: Job = { id, name, number, kind, state: 'queued', ref, commit, created_at: now() };
      if (retryOf) job.retry_of = retryOf;
      if (origin) job.origin = origin;
      const [row] = insertRow(write, {
        id,
        name_key: nameKey,
        number,
        state: job.state,
        urgent: urgent ? 1 : 0,
        rival_key: rivalKey(job),
        origin_key: origin ? originKey(origin) : null,
        origin_request: origin?.request ?? null,
        job: JSON.stringify(job),
        input: JSON.stringify(input ?? null),
      });
      await recordChange?.(write, job, input);
      return { job, input, ticket: { id, nameKey, position: row?.position as number, urgent } };
    },

    async update(write: Write, stored: StoredJob<Input>, changes: Partial<Job>): Promise<StoredJob<Input>> {
      const job = { ...stored.job, ...changes };
      const rival_key = isFinished(job) ? null : rivalKey(job);
      updateRow(write, { id: job.id, state: job.state, rival_key, job: JSON.stringify(job) });
      if (job.state !== stored.job.state) await recordChange?.(write, job, stored.input);
      return { ...stored, job };
    },
  };
}

export function selectById(db: Database, id: string) {
  return db.selectFrom('jobs').selectAll().where('id', '=', id);
}

export function parseRow<Input>({ id, name_key, position, urgent, job, input }: Row): StoredJob<Input> {
  const ticket = { id, nameKey: name_key, position, urgent: urgent === 1 };
  return { job: JSON.parse(job), input: JSON.parse(input), ticket };
}

export function newJobId(): string {
  return `${Date.now().toString(16).padStart(12, '0')}-${randomUUID().slice(-10)}`;
}

export function originKey({ source, app, owner, project }: NonNullable<JobFilter['origin']>): string {
  return JSON.stringify([source, app, owner, project]);
}

export function now(): string {
  return new Date().toISOString();
}

/** A job of another application, or of none, may deploy elsewhere: it neither blocks this one nor gives way. */
function rivalKey({ name, ref, kind, origin }: Pick<Job, 'name' | 'ref' | 'kind' | 'origin'>): string {
  return `${name.toLowerCase()} ${kind} ${ref}${origin ? ` ${originKey(origin)}` : ''}`;
}

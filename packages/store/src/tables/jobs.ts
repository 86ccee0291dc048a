import type { JobState } from '@dymploy/core';
import { type Generated, type Kysely, sql } from 'kysely';

export interface JobTables {
  jobs: {
    /** The order of arrival, which no clock can disturb. */
    position: Generated<number>;
    id: string;
    /** The name in lower case. */
    name_key: string;
    number: number;
    state: JobState;
    urgent: 0 | 1;
    /** Name, ref, kind and application, for as long as the job waits or runs. */
    rival_key: string | null;
    origin_key: string | null;
    origin_request: string | null;
    /** JSON: the job as the API shows it. */
    job: string;
    /** JSON: what the runner gets. */
    input: string;
  };
  /** The last number given to each name. Outlives the jobs. */
  run_counters: { name_key: string; number: number };
}

export async function createJobTables(db: Kysely<unknown>): Promise<void> {
  const statements = [
    sql`create table jobs (
      position integer primary key,
      id text not null unique,
      name_key text not null,
      number integer not null,
      state text not null,
      urgent integer not null,
      rival_key text,
      origin_key text,
      origin_request text,
      job text not null,
      input text not null
    )`,
    sql`create index jobs_by_state on jobs (state)`,
    sql`create index jobs_by_name on jobs (name_key, state)`,
    sql`create unique index jobs_by_number on jobs (number, name_key)`,
    sql`create index jobs_by_rival on jobs (rival_key) where rival_key is not null`,
    sql`create index jobs_by_origin on jobs (origin_key, state) where origin_key is not null`,
    sql`create index jobs_by_request on jobs (origin_request) where origin_request is not null`,
    sql`create table run_counters (name_key text primary key, number integer not null) without rowid`,
  ];
  for (const statement of statements) await statement.execute(db);
}

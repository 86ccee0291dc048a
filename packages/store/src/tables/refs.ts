import { type Generated, type Kysely, sql } from 'kysely';

export interface RefTables {
  /** Those that a delivery or a listing has made known. */
  repositories: {
    key: string;
    provider: string;
    owner: string;
    repo: string;
    installation: number | null;
    /** JSON: the policy's rules for it when its refs were last recorded. Null before the first sight. */
    rules: string | null;
    /** The same, for when its pull requests were. */
    pull_request_rules: string | null;
    /** Unix milliseconds of its last build by the installation that it was imported from. */
    imported_until: number | null;
  };
  /** Deliveries that told of new refs without their names, before the first sight of the repository. */
  created_refs: {
    repository: string;
    /** JSON. */
    created: string;
    received_at: number;
  };
  refs: {
    repository: string;
    ref: string;
    /** The commit last dealt with, built or not. */
    seen: string | null;
    /** The commit of the last build. */
    admitted: string | null;
    /** A commit that was dropped or skipped since. */
    declined: string | null;
    /** An allowed delivery has said that the ref moved, and has not led to a job. */
    owed: Generated<0 | 1>;
  };
  deliveries: { position: Generated<number>; key: string; received_at: number };
}

export async function createRefTables(db: Kysely<unknown>): Promise<void> {
  await sql`create table repositories (
    key text primary key,
    provider text not null,
    owner text not null,
    repo text not null,
    installation integer,
    rules text,
    pull_request_rules text,
    imported_until integer
  ) without rowid`.execute(db);
  await sql`create table created_refs (
    repository text not null,
    created text not null,
    received_at integer not null,
    primary key (repository, created)
  ) without rowid`.execute(db);
  await sql`create table refs (
    repository text not null,
    ref text not null,
    seen text,
    admitted text,
    declined text,
    owed integer not null default 0,
    primary key (repository, ref)
  ) without rowid`.execute(db);
  await sql`create table deliveries (
    position integer primary key,
    key text not null,
    received_at integer not null
  )`.execute(db);
}

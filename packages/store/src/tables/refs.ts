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
    rules text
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

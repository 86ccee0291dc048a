import type { Kysely } from 'kysely';

export type JobTables = object;

export async function createJobTables(_db: Kysely<unknown>): Promise<void> {}

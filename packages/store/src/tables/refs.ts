import type { Kysely } from 'kysely';

export type RefTables = object;

export async function createRefTables(_db: Kysely<unknown>): Promise<void> {}

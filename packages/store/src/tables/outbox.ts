import type { Kysely } from 'kysely';

export type OutboxTables = object;

export async function createOutboxTables(_db: Kysely<unknown>): Promise<void> {}

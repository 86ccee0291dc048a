import type { Kysely } from 'kysely';

export type DeploymentTables = object;

export async function createDeploymentTables(_db: Kysely<unknown>): Promise<void> {}

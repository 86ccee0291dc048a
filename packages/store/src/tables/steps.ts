import type { Kysely } from 'kysely';

export interface StepTables {
  /** The commit at which a step that has a path condition last passed on a ref. */
  step_successes: { repository: string; ref: string; step: number; commit: string; at: number };
}

export async function createStepTables(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('step_successes')
    .addColumn('repository', 'text', (column) => column.notNull())
    .addColumn('ref', 'text', (column) => column.notNull())
    .addColumn('step', 'integer', (column) => column.notNull())
    .addColumn('commit', 'text', (column) => column.notNull())
    .addColumn('at', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('step_successes_key', ['repository', 'ref', 'step'])
    .execute();
}

import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

export interface DeploymentTables {
  /** What a repository has put on a target. `repository` is the lowercased key; `history` is bounded JSON. */
  target_histories: { repository: string; target: string; history: string };
  /** `name` is the repository as it is shown. */
  target_locks: {
    repository: string;
    target: string;
    name: string;
    reason: string;
    locked_by: string;
    locked_at: string;
  };
}

export async function createDeploymentTables(db: Kysely<unknown>): Promise<void> {
  const byTarget = (name: string) =>
    db.schema
      .createTable(name)
      .addColumn('repository', 'text', required)
      .addColumn('target', 'text', required)
      .addPrimaryKeyConstraint(`${name}_key`, ['repository', 'target']);
  await byTarget('target_histories').addColumn('history', 'text', required).execute();
  await byTarget('target_locks')
    .addColumn('name', 'text', required)
    .addColumn('reason', 'text', required)
    .addColumn('locked_by', 'text', required)
    .addColumn('locked_at', 'text', required)
    .execute();
}

const required = (column: ColumnDefinitionBuilder) => column.notNull();

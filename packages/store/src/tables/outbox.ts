import type { Generated, Kysely } from 'kysely';

export interface OutboxTables {
  /** One row for each receiver that has yet to take an event. */
  outbox: { seq: Generated<number>; receiver: string; event: string };
  outbox_receivers: { name: string };
}

export async function createOutboxTables(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('outbox')
    .addColumn('seq', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('receiver', 'text', (column) => column.notNull())
    .addColumn('event', 'text', (column) => column.notNull())
    .execute();
  await db.schema.createIndex('outbox_by_receiver').on('outbox').columns(['receiver', 'seq']).execute();
  await db.schema
    .createTable('outbox_receivers')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .execute();
}

import { MIGRATIONS } from './migrations.ts';
import { openDatabase } from './open-database.ts';
import { createStore, type Store } from './store.ts';
import type { Tables } from './tables.ts';

/** The id reads "dymp". */
const FORMAT = { applicationId: 0x64796d70, migrations: MIGRATIONS };

/** Opens the database for this process alone, and brings it to the current format. */
export async function openStore(path: string): Promise<Store> {
  const { db, sqlite } = await openDatabase<Tables>(path, FORMAT, 'exclusive');
  return createStore(db, sqlite);
}

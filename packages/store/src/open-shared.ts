import type { Kysely } from 'kysely';
import { type Format, openDatabase } from './open-database.ts';

export interface SharedDatabase<Tables> {
  /** A transaction waits up to 2 s for another process's write, and is on disk when it resolves. */
  db: Kysely<Tables>;
  /** A number that changes whenever another process has written. Cheap enough to ask before every read. */
  outsideVersion(): number;
  /** The database as a file's bytes. */
  image(): Buffer;
}

/** Opens a small database that several processes use at once. `db.destroy()` closes it. */
export async function openShared<Tables>(path: string, format: Format): Promise<SharedDatabase<Tables>> {
  const { db, sqlite } = await openDatabase<Tables>(path, format, 'shared');
  const version = sqlite.prepare<[], number>('pragma data_version').pluck();
  return { db, outsideVersion: () => version.get() as number, image: () => sqlite.serialize() };
}

import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasErrorCode, UserError } from '@dymploy/core';
import Sqlite from 'better-sqlite3';
import { Kysely, SqliteDialect, sql } from 'kysely';
import { MIGRATIONS } from './migrations.ts';
import { createStore, type Store } from './store.ts';
import type { Tables } from './tables.ts';

/** "dymp", in the header field that SQLite keeps for the program that owns a file. */
const APPLICATION_ID = 0x64796d70;

/** Opens the database for this process alone, and brings it to the current format. */
export async function openStore(path: string): Promise<Store> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o750 });
  createPrivately(path);
  const sqlite = new Sqlite(path, { timeout: 0 });
  try {
    const version = claim(sqlite, path);
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: withStatementCache(sqlite) }) });
    await migrate(db as Kysely<unknown>, version);
    return createStore(db, sqlite);
  } catch (error) {
    sqlite.close();
    if (hasErrorCode(error, 'SQLITE_BUSY')) {
      throw new UserError(
        `${path} is in use by another dymploy: stop it, or set another data_dir`,
        'conflict',
      );
    }
    throw hasErrorCode(error, 'SQLITE_NOTADB') ? foreignFile(path) : error;
  }
}

/** Never opens an existing file: closing any descriptor of it would drop this process's SQLite locks. */
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (!hasErrorCode(error, 'EEXIST')) throw error;
  }
}

function claim(sqlite: Sqlite.Database, path: string): number {
  const read = (name: string) => sqlite.pragma(name, { simple: true }) as number;
  // The lock is the kernel's, so a killed daemon leaves none behind.
  sqlite.pragma('locking_mode = exclusive');
  if (read('application_id') !== APPLICATION_ID && read('schema_version') !== 0) throw foreignFile(path);
  const version = read('user_version');
  if (version > MIGRATIONS.length) {
    throw new UserError(
      `${path} was written by a newer dymploy (format ${version}; this one reads up to ${MIGRATIONS.length}): upgrade dymploy`,
    );
  }
  sqlite.pragma('journal_mode = wal');
  sqlite.pragma('synchronous = full');
  // Savepoints keep their undo pages here, and must not depend on room in the temporary folder.
  sqlite.pragma('temp_store = memory');
  sqlite.pragma(`application_id = ${APPLICATION_ID}`);
  return version;
}

async function migrate(db: Kysely<unknown>, version: number): Promise<void> {
  if (version === MIGRATIONS.length) return;
  await db.transaction().execute(async (transaction) => {
    for (const migration of MIGRATIONS.slice(version)) await migration(transaction);
    await sql`pragma user_version = ${sql.lit(MIGRATIONS.length)}`.execute(transaction);
  });
}

function foreignFile(path: string): UserError {
  return new UserError(
    `${path} is not a database of this dymploy (the Go program's, perhaps) and was left as it is: move it away, or set another data_dir`,
  );
}

/** Kysely prepares every query anew, which costs more than running most of them. */
function withStatementCache(sqlite: Sqlite.Database) {
  const statements = new Map<string, Sqlite.Statement>();
  return {
    close: () => sqlite.close(),
    prepare(text: string): Sqlite.Statement {
      // A full disk ends the transaction by itself, and a failing rollback would hide that cause.
      if (text === 'rollback' && !sqlite.inTransaction) return sqlite.prepare('select 1');
      if (statements.size >= 500) statements.clear();
      const statement = statements.get(text) ?? sqlite.prepare(text);
      statements.set(text, statement);
      return statement;
    },
  };
}

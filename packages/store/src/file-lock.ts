import { hasErrorCode } from '@dymploy/core';
import Sqlite from 'better-sqlite3';
import { createPrivately } from './open-database.ts';

/**
 * Takes the kernel's lock on an empty file, which ends with the process at the latest. The result gives it back;
 * `undefined` if another has it, in this process or not.
 */
export function tryFileLock(path: string): (() => void) | undefined {
  createPrivately(path);
  const sqlite = new Sqlite(path, { timeout: 0 });
  try {
    sqlite.exec('pragma journal_mode = memory; begin exclusive');
    return () => void sqlite.close();
  } catch (error) {
    sqlite.close();
    if (hasErrorCode(error, 'SQLITE_BUSY')) return undefined;
    throw error;
  }
}

import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasErrorCode, UserError } from '@dymploy/core';
import Sqlite from 'better-sqlite3';
import { createPrivately } from './open-database.ts';

/**
 * Takes the kernel's lock on an empty file, which ends with the process at the latest. The result gives it back;
 * `undefined` if another has it, in this process or not.
 */
export function tryFileLock(path: string): (() => void) | undefined {
  // Root may be acting in another user's folder, and must not be led out of it.
  for (const part of [dirname(path), path]) {
    if (lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new UserError(`${part} is a symbolic link: remove it`);
  }
  createPrivately(path);
  const sqlite = new Sqlite(path, { timeout: 0, fileMustExist: true });
  try {
    sqlite.exec('pragma journal_mode = memory; begin exclusive');
    return () => void sqlite.close();
  } catch (error) {
    sqlite.close();
    if (hasErrorCode(error, 'SQLITE_BUSY')) return undefined;
    throw error;
  }
}

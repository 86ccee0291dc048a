import { closeSync, constants, fstatSync, openSync, readFileSync, type Stats } from 'node:fs';
import { hasErrorCode, messageOf, UserError } from '@dymploy/core';

/** A regular UTF-8 file of bounded size. The `UserError` gives the cause; the caller names the file. */
export function readTextFile(
  path: string,
  { maxBytes, followLinks }: { maxBytes: number; followLinks: boolean },
): { text: string; stats: Stats } {
  let file: number | undefined;
  try {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    file = openSync(
      path,
      constants.O_RDONLY | constants.O_NONBLOCK | (followLinks ? 0 : constants.O_NOFOLLOW),
    );
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new UserError('is not a regular file');
    if (stats.size > maxBytes) throw new UserError(tooLarge(stats.size, maxBytes));
    return { text: new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)), stats };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(whyUnreadable(error, followLinks));
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export function tooLarge(bytes: number, maxBytes: number): string {
  return `is ${bytes} bytes long; the limit is ${maxBytes}`;
}

export function whyUnreadable(error: unknown, followLinks = true): string {
  if (hasErrorCode(error, 'ENOENT', 'ENOTDIR')) return 'there is no such file';
  if (hasErrorCode(error, 'EACCES')) return 'this user may not read it';
  if (hasErrorCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')) return 'is not UTF-8 text: save it as UTF-8';
  if (hasErrorCode(error, 'ELOOP') && !followLinks) return 'is a symbolic link: put the file itself here';
  return `cannot be read: ${messageOf(error)}`;
}

// Reads are synchronous and bounded, so a page never sees a log's files half-way through a change.
import { closeSync, existsSync, fstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { KIB, type LogEntry, MIB } from '@dymploy/core';
import { decode, gapMarker, NEWLINE, seqAt } from './format.ts';

/** More than the longest line: 16 KiB of text, each byte escaped as six. */
const WINDOW = 128 * KIB;
const PROBE = 2 * KIB;
const LARGEST_PAGE = MIB;

export interface LogPaths {
  /** The start of the log, and all of it once the job has ended. */
  main: string;
  /** A folder with the end of a long log that still grows, in files named by their first `seq`. */
  tail: string;
}

export function logPaths(logsDir: string, id: string): LogPaths {
  return { main: join(logsDir, `${id}.jsonl`), tail: join(logsDir, `${id}.tail`) };
}

export function readPage(paths: LogPaths, after: number, limit = Number.POSITIVE_INFINITY): LogEntry[] {
  const segments = segmentsOf(paths);
  const holdingNext = segments.findLastIndex(({ first }) => first <= after + 1);
  const files = [paths.main, ...segments.map(({ path }) => path)].slice(holdingNext + 1);
  const page: LogEntry[] = [];
  let cursor = after;
  let size = 0;
  for (const path of files) {
    for (const { entry, bytes } of entriesIn(path, cursor)) {
      size += bytes;
      if (page.length >= limit || size > LARGEST_PAGE) return page.slice(0, limit);
      page.push(...gapMarker(cursor, entry), entry);
      cursor = entry.seq;
    }
  }
  return page.slice(0, limit);
}

export function segmentsOf({ tail }: LogPaths): { first: number; path: string }[] {
  if (!existsSync(tail)) return [];
  return readdirSync(tail)
    .map((name) => ({ first: Number(name), path: join(tail, name) }))
    .sort((a, b) => a.first - b.first);
}

/** The last sound entry of a file, and the offset at which its line ends. */
export function lastEntryIn(path: string): { entry?: LogEntry; end: number } {
  return (
    [...entriesIn(path, 0, Number.POSITIVE_INFINITY)].at(-1) ?? [...entriesIn(path, 0)].at(-1) ?? { end: 0 }
  );
}

function* entriesIn(path: string, after: number, from = after) {
  if (!existsSync(path)) return;
  const file = openSync(path, 'r');
  try {
    for (let offset = seek(file, from); ; ) {
      const chunk = readAt(file, offset, WINDOW);
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        const entry = decode(chunk.toString('utf8', start, end));
        if (entry && entry.seq > after) yield { entry, bytes: end + 1 - start, end: offset + end + 1 };
        start = end + 1;
      }
      if (chunk.length < WINDOW) return;
      offset += start || WINDOW;
    }
  } finally {
    closeSync(file);
  }
}

/** The offset of a line shortly before the first entry past `after`, by bisection. */
function seek(file: number, after: number): number {
  let low = 0;
  for (let high = fstatSync(file).size; high - low > PROBE; ) {
    const middle = Math.floor((low + high) / 2);
    const line = lineAfter(file, middle, PROBE) ?? lineAfter(file, middle, 2 * WINDOW);
    if (line && line.seq <= after) low = line.offset;
    else high = middle;
  }
  return low;
}

/** The first whole line that starts within `length` bytes past `offset`. */
function lineAfter(file: number, offset: number, length: number) {
  const chunk = readAt(file, offset, length);
  const start = chunk.indexOf(NEWLINE) + 1;
  const seq = chunk.includes(NEWLINE, start) ? seqAt(chunk, start) : undefined;
  return seq === undefined ? undefined : { seq, offset: offset + start };
}

function readAt(file: number, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, offset));
}

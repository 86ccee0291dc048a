// Writes are synchronous: a build cannot outrun them, and a kill loses nothing that a watcher has seen.
import { closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { MIB } from '@dymploy/core';
import { encode, NEWLINE, seqAt } from './format.ts';
import { type LogPaths, lastEntryIn, readPage, segmentsOf } from './read.ts';

interface LogFile {
  path: string;
  size: number;
}

/** The first half of the cap goes to the main file. The rest goes to segments, of which the oldest give way. */
export class CappedFiles {
  readonly #paths: LogPaths;
  readonly #main: LogFile;
  #cap: number;
  #segments: LogFile[] = [];

  constructor(paths: LogPaths, cap: number) {
    this.#paths = paths;
    this.#main = { path: paths.main, size: 0 };
    this.#cap = cap || Number.POSITIVE_INFINITY;
  }

  write(lines: Buffer): void {
    let rest = lines;
    if (this.#segments.length === 0) rest = fill(this.#main, rest, this.#cap / 2);
    if (rest.length === 0) return;
    const room = this.#cap - this.#main.size;
    if (rest.length > room) {
      this.#trim(0, 0);
      const lastLine = rest.lastIndexOf(NEWLINE, -2) + 1;
      rest = rest.subarray(Math.min(rest.indexOf(NEWLINE, rest.length - room - 1) + 1, lastLine));
    }
    while (rest.length > 0) {
      const segment = this.#segments.at(-1);
      const left = segment ? fill(segment, rest, Math.min(this.#cap / 8, MIB)) : rest;
      if (left.length === rest.length) this.#addSegment(rest);
      rest = left;
    }
    this.#trim(room, 1);
  }

  /** Lifts the cap, for the last lines, and joins the files. */
  async seal(): Promise<void> {
    this.#cap = Number.POSITIVE_INFINITY;
    if (this.#segments.length === 0) return;
    await joinFiles(this.#paths, (size) => {
      this.#main.size = size;
      this.#segments = [];
    });
  }

  #addSegment(lines: Buffer): void {
    mkdirSync(this.#paths.tail, { recursive: true, mode: 0o700 });
    this.#segments.push({ path: join(this.#paths.tail, String(seqAt(lines, 0))), size: 0 });
  }

  #trim(room: number, fewest: number): void {
    let size = this.#segments.reduce((sum, segment) => sum + segment.size, 0);
    while (size > room && this.#segments.length > fewest) {
      const oldest = this.#segments.shift() as LogFile;
      rmSync(oldest.path, { force: true });
      size -= oldest.size;
    }
  }
}

/**
 * Moves the segments to the end of the main file, behind the marker, a page at a time. Carries on from wherever
 * a kill left off. `done` is called before anything else can write.
 */
export async function joinFiles(paths: LogPaths, done?: (size: number) => void): Promise<void> {
  const { entry, end } = lastEntryIn(paths.main);
  const main = { path: paths.main, size: end };
  let last = entry?.seq ?? 0;
  for (let page = readPage(paths, last); page.length > 0; page = readPage(paths, last)) {
    append(main, encode(page));
    last = page.at(-1)?.seq as number;
    const started = segmentsOf(paths).filter(({ first }) => first <= last + 1);
    for (const { path } of started.slice(0, -1)) rmSync(path);
    await setImmediate();
  }
  rmSync(paths.tail, { recursive: true, force: true });
  done?.(main.size);
}

/** Appends the whole lines that fit in `capacity`, or one to an empty file, and returns the others. */
function fill(file: LogFile, lines: Buffer, capacity: number): Buffer {
  const room = Math.min(Math.floor(capacity - file.size), lines.length);
  const fitting = room > 0 ? lines.lastIndexOf(NEWLINE, room - 1) + 1 : 0;
  const length = fitting || (file.size === 0 ? lines.indexOf(NEWLINE) + 1 : 0);
  if (length > 0) append(file, lines.subarray(0, length));
  return lines.subarray(length);
}

/** Overwrites whatever a failed or cut-off write has left past `file.size`. */
export function append(file: LogFile, lines: Buffer): void {
  const descriptor = openSync(file.path, 'a', 0o600);
  try {
    if (fstatSync(descriptor).size > file.size) ftruncateSync(descriptor, file.size);
    writeFileSync(descriptor, lines);
    file.size += lines.length;
  } finally {
    closeSync(descriptor);
  }
}

import { closeSync, constants, openSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { createPacer, KIB, onDisk, quotePath } from '@dymploy/core';
import type { GzipWriter } from './gzip-writer.ts';
import { type Entry, unreadable } from './list-entries.ts';
import { PackError } from './pack-error.ts';
import { paddingAfter, RECORD, tarHeader } from './tar-header.ts';

export interface TarOptions {
  /** Unix seconds. Every entry carries it. */
  mtime: number;
  /** Bytes of file content packed so far. */
  onProgress?(bytes: number): void;
  signal?: AbortSignal;
}

const readInPool = promisify(read);
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
/** Up to this size, the trip to the thread pool costs more than the read. */
const SMALL_READ = 256 * KIB;

/** Reads the files straight into the compressor's blocks. */
export async function writeTar(entries: Entry[], gzip: GzipWriter, options: TarOptions): Promise<void> {
  const { mtime, onProgress, signal } = options;
  const pacer = createPacer(signal);
  let packed = 0;

  async function nextBlock(): Promise<void> {
    await gzip.flush();
    signal?.throwIfAborted();
    onProgress?.(packed);
  }

  async function put(bytes: Buffer): Promise<void> {
    for (let at = 0; at < bytes.length; ) {
      if (gzip.used === gzip.block.length) await nextBlock();
      const count = bytes.copy(gzip.block, gzip.used, at);
      gzip.used += count;
      at += count;
    }
  }

  async function putContent(entry: Entry): Promise<void> {
    const file = openEntry(entry);
    try {
      for (let left = entry.size; left > 0; ) {
        if (gzip.used === gzip.block.length) await nextBlock();
        const length = Math.min(left, gzip.block.length - gzip.used);
        const count =
          length <= SMALL_READ
            ? readSync(file, gzip.block, gzip.used, length, null)
            : (await readInPool(file, gzip.block, gzip.used, length, null)).bytesRead;
        if (count === 0) throw new PackError(`${quotePath(entry.name)} shrank while it was being packed`);
        gzip.used += count;
        packed += count;
        left -= count;
      }
    } finally {
      closeSync(file);
    }
    // Blocks are whole records, so the padding always fits.
    const end = gzip.used + paddingAfter(entry.size);
    gzip.block.fill(0, gzip.used, end);
    gzip.used = end;
  }

  for (const entry of entries) {
    if (pacer.due()) await pacer.rest();
    await put(tarHeader(entry, mtime));
    if (entry.size > 0) await putContent(entry);
  }
  await put(Buffer.alloc(2 * RECORD));
  onProgress?.(packed);
}

function openEntry({ from, name }: Entry): number {
  try {
    return openSync(onDisk(from + name), READ_FLAGS);
  } catch (error) {
    return unreadable(name, error);
  }
}

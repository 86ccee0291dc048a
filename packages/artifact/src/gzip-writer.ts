import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { ahead, KIB, MIB } from '@dymploy/core';
import { deflateBlock, LANES } from './deflate.ts';

/** The caller fills `block` from `used` on, and calls `flush` when it is full. */
export interface GzipWriter {
  block: Buffer;
  used: number;
  flush(): Promise<void>;
  /** Writes the rest and puts the file on disk. */
  finish(): Promise<{ sha256: string; size: number }>;
  /** Resolves when nothing is under way any more, whatever has failed. */
  settle(): Promise<void>;
}

/** Fixed, so that the output does not depend on the number of cores. */
const BLOCK_SIZE = MIB;
const WINDOW = 32 * KIB;
const SYNC_EVERY = 16 * MIB;
/** Deflate, no name, no time, made on Unix. */
const HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3]);
const LAST_DEFLATE_BLOCK = [3, 0];

/** One gzip member whose blocks are deflated side by side, and hashed and written in order. */
export function createGzipWriter(file: FileHandle): GzipWriter {
  const hash = createHash('sha256');
  /** Each resolves, once written, to its block, which can then be filled again. */
  const underWay: Promise<Buffer>[] = [];
  let dictionary: Buffer | undefined;
  let crc = 0;
  let length = 0;
  let size = 0;
  let synced = 0;
  let syncing: Promise<unknown> = Promise.resolve();
  let written: Promise<unknown> = ahead(write(HEADER));

  const writer: GzipWriter = {
    block: Buffer.allocUnsafeSlow(BLOCK_SIZE),
    used: 0,
    async flush() {
      const { block } = writer;
      const input = block.subarray(0, writer.used);
      const deflated = ahead(deflateBlock(input, dictionary));
      dictionary = Buffer.from(input.subarray(-WINDOW));
      crc = crc32(input, crc);
      length += input.length;
      const done = ahead(written.then(async () => write(await deflated)).then(() => block));
      written = done;
      underWay.push(done);
      const spare = underWay.length > LANES + 1 ? await underWay.shift() : undefined;
      writer.block = spare ?? Buffer.allocUnsafeSlow(BLOCK_SIZE);
      writer.used = 0;
    },
    async finish() {
      await writer.flush();
      await written;
      const trailer = Buffer.alloc(10);
      trailer.set(LAST_DEFLATE_BLOCK);
      trailer.writeUInt32LE(crc, 2);
      trailer.writeUInt32LE(length % 2 ** 32, 6);
      await write(trailer);
      await syncing;
      await file.sync();
      return { sha256: hash.digest('hex'), size };
    },
    settle: async () => void (await Promise.allSettled([written, syncing])),
  };
  return writer;

  async function write(bytes: Buffer): Promise<void> {
    const writing = file.writeFile(bytes);
    hash.update(bytes);
    size += bytes.length;
    await writing;
    if (size - synced < SYNC_EVERY) return;
    // The disk works while the cores do, and the last sync has little left.
    synced = size;
    syncing = ahead(syncing.then(() => file.datasync()));
  }
}

import {
  closeSync,
  constants,
  createReadStream,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createPacer, KIB } from '@dymploy/core';
import tar, { type Pack } from 'tar-stream';
import { selectFiles } from '../dockerfile/selection.ts';
import type { Source } from '../dockerfile/source.ts';
import type { Recipe } from './recipe.ts';

export const RECIPE_FILE = '.dymploy-dockerfile';
const IGNORE_FILE = '.dockerignore';
const SMALL_FILE = 256 * KIB;

/** A tar of the recipe and of only those files that it copies. Links are stored, never followed. */
export async function packContext(source: Source, recipe: Recipe, signal: AbortSignal): Promise<Readable> {
  const { wanted } = recipe;
  const rules = await source.ignoreRules();
  const paths = wanted.length > 0 ? await selectFiles(source.context, { wanted, ignored: rules }) : [];
  const pack = tar.pack();
  // Once it has read the recipe, the engine drops whichever of these two files the second one lists.
  const ignored = [...(paths.includes(IGNORE_FILE) ? rules : [IGNORE_FILE]), RECIPE_FILE];
  pack.entry({ name: RECIPE_FILE }, recipe.lines.map(({ text }) => text).join('\n'));
  pack.entry({ name: IGNORE_FILE }, `${ignored.join('\n')}\n`);
  const others = paths.filter((path) => ![RECIPE_FILE, IGNORE_FILE].includes(path.split('/')[0] as string));
  addFiles(pack, source.context, others, signal).catch((error) => pack.destroy(error));
  return pack as unknown as Readable;
}

async function addFiles(pack: Pack, root: string, paths: string[], signal: AbortSignal): Promise<void> {
  const pacer = createPacer(signal);
  for (const name of paths) {
    if (pacer.due()) await pacer.rest();
    await addFile(pack, name, join(root, name), signal);
  }
  pack.finalize();
}

async function addFile(pack: Pack, name: string, path: string, signal: AbortSignal): Promise<void> {
  const stats = lstatSync(path);
  const header = { name, mode: stats.mode & 0o777, mtime: stats.mtime };
  const add = (more: object, content = Buffer.alloc(0)) =>
    new Promise<void>((done, fail) =>
      pack.entry({ ...header, ...more }, content, (error) => (error ? fail(error) : done())),
    );
  if (stats.isDirectory()) return add({ type: 'directory' });
  if (stats.isSymbolicLink()) return add({ type: 'symlink', linkname: readlinkSync(path) });
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW);
  if (stats.size > SMALL_FILE) {
    const entry = pack.entry({ ...header, size: stats.size }) as unknown as NodeJS.WritableStream;
    return pipeline(createReadStream(path, { fd, highWaterMark: SMALL_FILE }), entry, { signal });
  }
  try {
    return add({}, readFileSync(fd));
  } finally {
    closeSync(fd);
  }
}

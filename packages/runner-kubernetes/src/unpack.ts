import {
  chmodSync,
  closeSync,
  fchmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import {
  type BytePath,
  createPacer,
  formatBytes,
  GIB,
  hasErrorCode,
  MIB,
  messageOf,
  onDisk,
  quotePath,
  toBytePath,
} from '@dymploy/core';
import { EXIT, JobFailure } from '@dymploy/runner-contract';
import { extract, type Header as PlainHeader } from 'tar-stream';

/** The packer's own limits. */
const LIMITS = { bytes: 4 * GIB, entries: 1_000_000 };
const LONGEST_PATH = 4096;
/** Names are kept in memory. */
const MAX_NAME_BYTES = 128 * MIB;
/** Stands for a file that cannot be made here. The packer refuses such a link too, unless it is excluded. */
const SPECIAL_FILE = '/a pipe or device';

type Header = PlainHeader & { pax?: Record<string, string> | null };

/**
 * Unpacks archives that a build may have written to do harm. Every folder on the way to an entry is known to be
 * a real one, and a folder is never replaced, so nothing is written through a link.
 */
export async function unpack(archive: Readable, workspace: string, limits = LIMITS): Promise<void> {
  const root = toBytePath(workspace);
  const folders = new Set<BytePath>(['.']);
  const folderModes = new Map<BytePath, number>();
  const received = new Set<BytePath>();
  const at = (name: BytePath) => onDisk(`${root}/${name}`);
  const pacer = createPacer();
  let entries = 0;
  let bytes = 0;
  let nameBytes = 0;

  function count(name: string): void {
    nameBytes += name.length;
    if (nameBytes > MAX_NAME_BYTES)
      throw refusal(`their names are over ${formatBytes(MAX_NAME_BYTES)}; pack less`);
    if (++entries > limits.entries) throw refusal(`they are over ${limits.entries} entries; pack less`);
  }

  function makeFolder(name: BytePath): void {
    if (folders.has(name)) return;
    // Folders that are only implied count too, or one long name could make thousands.
    if (!folders.has(dirname(name))) count(dirname(name));
    makeFolder(dirname(name));
    const present = lstatSync(at(name), { throwIfNoEntry: false });
    if (present && !present.isDirectory()) {
      throw refusal(
        `${quotePath(name)} is both packed as a link or file and gone through; name its target instead`,
      );
    }
    if (!present) mkdirSync(at(name), 0o755);
    folders.add(name);
  }

  async function write(header: Header, content: AsyncIterable<Buffer>): Promise<void> {
    const { type, mode = 0 } = header;
    const name = relativeName(textOf(header.name, header.pax?.path));
    const target = textOf(header.linkname ?? '', header.pax?.linkpath);
    if (name === undefined) return;
    if (type === 'directory') {
      makeFolder(name);
      return void folderModes.set(name, mode);
    }
    // Paths that overlap bring an entry twice.
    if (received.has(name)) return;
    makeFolder(dirname(name));
    if (lstatSync(at(name), { throwIfNoEntry: false })) unlinkSync(at(name));
    if (type === 'file') await writeFile(at(name), mode, content);
    else if (type !== 'link') symlinkSync(onDisk(type === 'symlink' ? target : SPECIAL_FILE), at(name));
    else {
      const original = relativeName(target) ?? '';
      const isFile = received.has(original) && lstatSync(at(original)).isFile();
      if (!isFile) throw refusal(`${quotePath(name)} is a hard link to no file among them`);
      linkSync(at(original), at(name));
    }
    received.add(name);
  }

  const tar = extract({ filenameEncoding: 'latin1' } as object);
  archive.on('close', () => archive.readableEnded || tar.destroy(new Error('they were cut off')));
  archive.pipe(tar as unknown as NodeJS.WritableStream);
  try {
    for await (const entry of tar) {
      if (pacer.due()) await pacer.rest();
      count(entry.header.name);
      bytes += Math.abs(entry.header.size ?? 0);
      if (!(bytes <= limits.bytes)) throw refusal(`they are over ${formatBytes(limits.bytes)}; pack less`);
      await write(entry.header as Header, entry as AsyncIterable<Buffer>);
      entry.resume();
    }
    // Last, and deepest first, since a mode may close a folder.
    for (const name of [...folderModes.keys()].sort().reverse()) {
      if (pacer.due()) await pacer.rest();
      chmodSync(at(name), (folderModes.get(name) ?? 0) & 0o777);
    }
  } catch (error) {
    throw error instanceof JobFailure || hasErrorCode(error, 'ENOSPC') ? error : refusal(messageOf(error));
  }
}

async function writeFile(path: string | Buffer, mode: number, content: AsyncIterable<Buffer>): Promise<void> {
  const file = openSync(path, 'wx', 0o600);
  try {
    for await (const chunk of content) writeFileSync(file, chunk);
    fchmodSync(file, mode & 0o777);
  } finally {
    closeSync(file);
  }
}

/** tar-stream reads PAX records as UTF-8, whatever it is told. */
function textOf(field: string, pax: string | undefined): BytePath {
  return pax ? toBytePath(pax) : field;
}

/** None for what lies in a `.git`, which is never packed and must stay as the daemon made it. */
function relativeName(name: BytePath): BytePath | undefined {
  if (name.length > LONGEST_PATH) throw refusal(`the path ${quotePath(name.slice(0, 100))}… is too long`);
  const segments = name.split('/').filter((segment) => segment !== '' && segment !== '.');
  if (name.startsWith('/') || segments.includes('..') || segments.length === 0) {
    throw refusal(`${quotePath(name.slice(0, 200))} is not inside the working copy`);
  }
  // Some file systems ignore letter case.
  return segments.includes('.git') || segments[0]?.toLowerCase() === '.git' ? undefined : segments.join('/');
}

function refusal(why: string): JobFailure {
  return new JobFailure(EXIT.packing, `cannot take the artifact's files from the pod: ${why}`);
}

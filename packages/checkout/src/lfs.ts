import { constants, lstatSync, readFileSync } from 'node:fs';
import { chmod, copyFile, lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type BytePath,
  counted,
  createPacer,
  GIB,
  ignoreMissing,
  KIB,
  onDisk,
  quotePath,
  toBytePath,
  UserError,
} from '@dymploy/core';
import type { Source } from './fetch.ts';
import { GitError, type GitOptions, records, runGit } from './git.ts';
import { isolated, type PinnedRemote, type Place, reaching, transportOf } from './isolation.ts';
import type { Tree } from './tree.ts';

interface Pointer {
  path: BytePath;
  oid: string;
  size: number;
}

const POINTER = /^version https:\/\/\S+\r?\n(?:ext-.*\r?\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*$/;
/** How much is kept of other commits' files, so that switching branches does not download them again. */
const SPARE_BYTES = GIB;

/** Replaces each LFS pointer with its file, or fails naming one. git-lfs only downloads; it writes no file of the tree. */
export async function fetchLfsFiles(
  place: Place,
  { remote, commit }: Source,
  tree: Tree,
  { log, signal }: { log(text: string): void; signal?: AbortSignal | undefined },
): Promise<void> {
  const root = `${toBytePath(place.folder)}/`;
  const options = isolated(place, signal);
  const usesLfs = tree.attributes.some(({ path }) =>
    readFileSync(onDisk(root + path)).includes('filter=lfs'),
  );
  if (!usesLfs) return;
  const pointers = await findPointers(place.folder, options);
  const store = join(place.gitDir, 'lfs/objects');
  const stored = ({ oid }: Pointer) => join(store, oid.slice(0, 2), oid.slice(2, 4), oid);
  const isMissing = (pointer: Pointer) =>
    pointer.size > 0 && lstatSync(stored(pointer), { throwIfNoEntry: false })?.size !== pointer.size;

  const wanted = pointers.filter(isMissing);
  if (wanted.length > 0) {
    log(`fetching ${counted(wanted.length, 'LFS file')}`);
    const failure = await download(remote, commit, isolated(await withoutLfsconfig(place), signal));
    const missing = wanted.find(isMissing);
    if (missing)
      throw new UserError(`cannot fetch the LFS file ${quotePath(missing.path)}: ${failure}`, 'unavailable');
  }
  for (const pointer of pointers.filter(({ size }) => size > 0)) {
    signal?.throwIfAborted();
    const path = onDisk(root + pointer.path);
    const { mode } = await lstat(path);
    await copyFile(stored(pointer), path, constants.COPYFILE_FICLONE);
    await chmod(path, mode);
  }
  if (wanted.length > 0) await trimStore(store, new Set(pointers.map(({ oid }) => oid)));
}

/** The files that the attributes give to LFS and that are pointers on disk. */
export async function findPointers(folder: string, options: GitOptions): Promise<Pointer[]> {
  const pacer = createPacer(options.signal);
  const pointers: Pointer[] = [];
  for (const path of records(await runGit(['ls-files', '-z', ':(attr:filter=lfs)'], options), 'latin1')) {
    if (pacer.due()) await pacer.rest();
    const file = onDisk(`${toBytePath(folder)}/${path}`);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    const [, oid, size] =
      (stats?.isFile() && stats.size <= KIB && POINTER.exec(readFileSync(file, 'latin1'))) || [];
    if (oid) pointers.push({ path, oid, size: Number(size) });
  }
  return pointers;
}

/**
 * The repository with a work tree that holds only an empty `.lfsconfig`. The commit's own could name any server,
 * or have any file of this machine read through a link or an `include`.
 */
async function withoutLfsconfig({ gitDir }: Place): Promise<Place> {
  const folder = join(gitDir, 'lfs-tree');
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, '.lfsconfig'), '');
  return { gitDir, folder };
}

/** Resolves to the reason to give if a file is still missing afterwards. */
async function download(remote: PinnedRemote, commit: string, options: GitOptions): Promise<string> {
  // git-lfs goes wherever a server sends it, and a server that the repository chose could name this machine.
  if (remote.pin !== undefined) return 'LFS is fetched only from the server of the repository being built';
  try {
    await runGit(['lfs', 'fetch', 'origin', commit], lfsOptions(remote, options));
    return 'the server did not send it';
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return error.message.includes("'lfs' is not a git command")
      ? 'install git-lfs on this server'
      : error.message;
  }
}

function lfsOptions(remote: PinnedRemote, base: GitOptions): GitOptions {
  const { url, login } = remote;
  const options = reaching({ ...remote, login: undefined }, base);
  const transport = transportOf(url);
  const isWeb = transport.startsWith('http');
  const server = isWeb ? `${url.replace(/(\.git)?\/*$/, '.git')}/info/lfs` : url;
  const address = transport === 'file' ? pathToFileURL(url).href : server;
  const settings: Record<string, string> = {
    ...options.settings,
    'lfs.url': address,
    'remote.origin.lfsurl': address,
    'lfs.fetchinclude': '',
    'lfs.fetchexclude': '',
    'lfs.transfer.maxretries': '2',
    'safe.directory': '*',
  };
  if (!login || !isWeb) return { ...options, settings };
  // A helper rather than a header: downloads bring an Authorization header of their own.
  settings[`credential.${new URL(url).origin}.helper`] =
    `!f() { printf 'username=%s\\npassword=%s\\n' "$LFS_USER" "$LFS_PASSWORD"; }; f`;
  const env = { ...options.env, LFS_USER: login.username, LFS_PASSWORD: login.password };
  return { ...options, env, settings, secrets: [login.password] };
}

async function trimStore(store: string, needed: Set<string>): Promise<void> {
  const names = (await readdir(store, { recursive: true }).catch(ignoreMissing)) ?? [];
  const spare = names.filter((name) => basename(name).length === 64 && !needed.has(basename(name)));
  let bytes = 0;
  for (const name of spare) {
    bytes += (await lstat(join(store, name))).size;
    if (bytes > SPARE_BYTES) await rm(join(store, name));
  }
}

import { execFileSync, spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'node:querystring';
import type Docker from 'dockerode';
import { completed } from './docker-client.ts';
import { findProgram, fromDebian } from './requirement.ts';
import { scratchFolder, writeFiles } from './scratch.ts';

/** Busybox, on no registry. */
export const TEST_IMAGE = 'dymploy.test/busybox:1';
export const BUSYBOX = fromDebian(['busybox'], ['busybox-static']);

/** What goes into an image beside busybox, from this machine's own packages. */
export interface Recipe {
  /** Absolute paths. The libraries that they need come along. */
  programs?: string[];
  /** Absolute paths of other files and folders. */
  copies?: string[];
  /** Executable files, by path inside the image. */
  files?: Record<string, string>;
  /** Dockerfile instructions, such as `ENTRYPOINT`. */
  changes?: string[];
}

export async function makeTestImage(docker: Docker): Promise<void> {
  if (await hasImage(docker, TEST_IMAGE)) return;
  if (process.platform === 'linux' && findProgram('busybox')) return makeImage(docker, TEST_IMAGE, {});
  await completed(docker.pull('busybox:stable'));
  const [repo, tag] = TEST_IMAGE.split(':');
  await docker.getImage('busybox:stable').tag({ repo: repo as string, tag });
}

/** Does nothing if the engine has the image. Its archive is kept between runs. */
export async function makeImage(docker: Docker, name: string, recipe: Recipe): Promise<void> {
  if (await hasImage(docker, name)) return;
  const cache = join(homedir(), '.cache', 'dymploy-tests', 'images');
  const archive = join(cache, `${createHash('sha256').update(JSON.stringify(recipe)).digest('hex')}.tar`);
  if (!existsSync(archive)) {
    mkdirSync(cache, { recursive: true });
    const [root, draft] = [assemble(recipe), `${archive}.${randomUUID()}`];
    execFileSync('tar', ['-C', root, '--owner=0', '--group=0', '-cf', draft, '.']);
    renameSync(draft, archive);
    rmSync(root, { recursive: true });
  }
  const changes = ['ENV PATH=/usr/local/bin:/usr/bin:/bin', ...(recipe.changes ?? [])];
  const query = stringify({ fromSrc: '-', repo: name, changes });
  const request = {
    method: 'POST',
    path: `/images/create?${query}`,
    options: { _query: {} },
    isStream: true,
  };
  await completed(
    new Promise((resolve, reject) => {
      docker.modem.dial(
        { ...request, file: readFileSync(archive), statusCodes: { 200: true } },
        (error, stream) => (error ? reject(error) : resolve(stream as NodeJS.ReadableStream)),
      );
    }),
  );
}

export function hasImage(docker: Docker, name: string): Promise<boolean> {
  return docker
    .getImage(name)
    .inspect()
    .then(Boolean, () => false);
}

function assemble({ programs = [], copies = [], files = {} }: Recipe): string {
  const root = scratchFolder('image');
  const busybox = findProgram('busybox') as string;
  const libraries = spawnSync('ldd', [busybox, ...programs], { encoding: 'utf8' }).stdout.match(
    /\/\S+(?= \(0x)/g,
  );
  for (const path of new Set([...programs, ...copies, ...(libraries ?? [])])) {
    cpSync(path, join(root, path), { recursive: true, dereference: true });
  }
  cpSync(busybox, join(root, 'bin/busybox'), { dereference: true });
  for (const applet of execFileSync(busybox, ['--list'], { encoding: 'utf8' }).trim().split('\n')) {
    if (applet !== 'busybox') symlinkSync('busybox', join(root, 'bin', applet));
  }
  for (const folder of ['etc', 'tmp']) mkdirSync(join(root, folder), { recursive: true });
  writeFiles(root, files, 0o755);
  execFileSync('chmod', ['-R', 'a+rX', root]);
  chmodSync(join(root, 'tmp'), 0o1777);
  return root;
}

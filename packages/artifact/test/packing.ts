import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { packArtifact } from '../src/index.ts';

export const revision = {
  provider: 'git',
  owner: 'acme',
  repo: 'shop',
  ref: 'refs/heads/main',
  commit: 'a'.repeat(40),
};
export const mtime = 1_700_000_000;

export function tree(files = {}, links = {}) {
  const root = writeFiles(scratchFolder('tree'), files);
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    symlinkSync(target, join(root, name));
  }
  return root;
}

export function pack(root, paths, more = {}) {
  const folder = join(scratchFolder('artifacts'), 'job-1');
  return packArtifact({
    root,
    name: 'shop',
    paths,
    folder,
    revision,
    jobId: 'job-1',
    mtime,
    log() {},
    ...more,
  });
}

export function names({ path }) {
  return execFileSync('tar', ['tzf', path], { encoding: 'utf8' }).split('\n').slice(0, -1);
}

export function unpack({ path }, [program, ...args] = ['tar']) {
  const folder = scratchFolder('unpacked');
  execFileSync(program, [...args, 'xzf', path, '-C', folder]);
  return folder;
}

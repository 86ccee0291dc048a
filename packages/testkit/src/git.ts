import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { scratchFolder, writeFiles } from './scratch.ts';

/** Runs git with none of the machine's settings, and returns its trimmed output. */
export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=dymploy tests', '-c', 'user.email=tests@example.test'];
  return execFileSync('git', [...identity, '-c', 'init.defaultBranch=main', ...args], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' },
  }).trim();
}

/** A bare repository at `bare`, and a developer's working copy whose `origin` it is. */
export function createRepository(bare = scratchFolder('bare')) {
  const work = scratchFolder('work');
  mkdirSync(bare, { recursive: true });
  git(bare, 'init', '--bare');
  git(work, 'init');
  git(work, 'remote', 'add', 'origin', bare);

  function commit(files: Record<string, string | Uint8Array> = {}, message = 'Change'): string {
    writeFiles(work, files);
    git(work, 'add', '--all');
    git(work, 'commit', '--quiet', '--allow-empty', '--message', message);
    return git(work, 'rev-parse', 'HEAD');
  }

  return {
    bare,
    work,
    git: (...args: string[]) => git(work, ...args),
    commit,
    /** Commits and pushes the current branch; returns the commit. */
    push(files?: Record<string, string | Uint8Array>, message?: string): string {
      const id = commit(files, message);
      git(work, 'push', '--force', 'origin', 'HEAD');
      return id;
    },
  };
}

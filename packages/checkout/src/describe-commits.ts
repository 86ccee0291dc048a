import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type GitRemote, MINUTE, removeTree } from '@dymploy/core';
import { checkRevision, FETCH } from './fetch.ts';
import { type GitOptions, ignoreGitError, records, runGit } from './git.ts';
import { resetGitFolder } from './git-folder.ts';
import { isolated, reaching } from './isolation.ts';
import { listRemoteRefs } from './remote-refs.ts';

export interface CommitDescription {
  /** The committer's time, in Unix seconds. */
  time: number;
  message: string;
}

/** Fetches just these commits, without their files where the server allows. One that is gone is left out. */
export async function describeCommits(
  remote: GitRemote,
  revisions: { ref: string; commit: string }[],
  signal?: AbortSignal,
): Promise<Map<string, CommitDescription>> {
  revisions.forEach(checkRevision);
  const commits = [...new Set(revisions.map(({ commit }) => commit))];
  const [first] = commits;
  if (!first) return new Map();
  const folder = await mkdtemp(join(tmpdir(), 'dymploy-commits-'));
  const place = { folder, gitDir: join(folder, '.git') };
  const options = { ...isolated(place, signal), limit: 2 * MINUTE };
  const fetch = (wanted: string[]) =>
    runGit([...FETCH, '--depth=1', '--filter=tree:0', '--stdin', 'origin'], {
      ...reaching(remote, options),
      input: `${wanted.join('\n')}\n`,
    });
  try {
    await resetGitFolder(place.gitDir, first);
    if (!(await fetch(commits).catch(ignoreGitError))) {
      // One commit that is gone fails them all, and some servers give out only what a ref names.
      const { refs } = await listRemoteRefs(remote, { signal, patterns: ['refs/*'] });
      const alive = revisions.map(({ ref }) => ref).filter((ref) => refs.has(ref));
      if (alive.length > 0) await fetch(alive);
    }
    // Drops the filter's settings, with which git would go back to the server for a missing commit.
    await resetGitFolder(place.gitDir, first);
    return await readCommits(commits, options);
  } finally {
    await removeTree(folder);
  }
}

export async function readCommits(
  commits: string[],
  options: GitOptions,
): Promise<Map<string, CommitDescription>> {
  const args = [
    'log',
    '--no-walk',
    '--no-mailmap',
    '--ignore-missing',
    '-z',
    '--format=%H %ct %B',
    '--stdin',
  ];
  const output = await runGit(args, { ...options, input: `${commits.join('\n')}\n` });
  return new Map(
    records(output).map((record) => {
      const [commit = '', time = ''] = record.split(' ', 2);
      const message = record.slice(commit.length + time.length + 2).trimEnd();
      return [commit, { time: Number(time), message }];
    }),
  );
}

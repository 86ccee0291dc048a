import { BRANCHES, type GitRemote, MINUTE, splitRef, TAGS } from '@dymploy/core';
import { gitText } from './git.ts';
import { isolated, reaching } from './isolation.ts';

export interface RemoteRefs {
  /** Full ref to commit. An annotated tag gives its commit. */
  refs: Map<string, string>;
  /** The full ref of the default branch. */
  head?: string;
}

const PEELED = '^{}';
const NARROWING = { branch: ['--heads'], tag: ['--tags'], other: [] };

export interface RefListing {
  /** Full refs, in which `*` also matches slashes. The default is every branch and tag. */
  patterns?: string[];
  /** With `false`, an annotated tag gives its own id. */
  peel?: boolean;
  signal?: AbortSignal;
}

export async function listRemoteRefs(
  remote: GitRemote,
  { signal, peel, patterns = [`${BRANCHES}*`, `${TAGS}*`] }: RefListing = {},
): Promise<RemoteRefs> {
  const { refs, head } = await ask(
    remote,
    ['--symref', 'origin', 'HEAD', ...withPeeled(patterns)],
    signal,
    peel,
  );
  // Git matches the end of a name, so `refs/heads/*` would also give `refs/x/refs/heads/y`.
  const starts = patterns.map((pattern) => pattern.replace(/[*?[].*/, ''));
  for (const ref of refs.keys()) {
    if (ref === 'HEAD' || !starts.some((start) => ref.startsWith(start))) refs.delete(ref);
  }
  return head ? { refs, head } : { refs };
}

/** The commit that a full ref names now; `undefined` if the remote has no such ref. */
export async function findRemoteTip(
  remote: GitRemote,
  ref: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const args = [...NARROWING[splitRef(ref).kind], 'origin', ...withPeeled([ref])];
  return (await ask(remote, args, signal)).refs.get(ref);
}

function withPeeled(patterns: string[]): string[] {
  return patterns.flatMap((pattern) => [pattern, pattern + PEELED]);
}

async function ask(
  remote: GitRemote,
  args: string[],
  signal?: AbortSignal,
  peel = true,
): Promise<RemoteRefs> {
  const options = { ...reaching(remote, isolated(undefined, signal)), limit: MINUTE };
  const found: RemoteRefs = { refs: new Map() };
  for (const line of (await gitText(['ls-remote', ...args], options)).split('\n')) {
    const [value = '', name] = line.split('\t');
    if (!name || (!peel && name.endsWith(PEELED))) continue;
    // A tag's commit comes after the tag, and so replaces it.
    if (!value.startsWith('ref: ')) found.refs.set(name.replace(PEELED, ''), value);
    else if (name === 'HEAD') found.head = value.slice('ref: '.length);
  }
  return found;
}

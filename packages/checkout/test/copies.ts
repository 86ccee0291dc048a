import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { createWorkingCopies } from '../src/index.ts';

/** Working copies in a new folder. `job` checks a commit out and releases it at once. */
export function copiesOf(remote) {
  const root = scratchFolder('repos');
  const copies = createWorkingCopies(root);
  const log = [];
  const open = (commit, { revision = {}, ...more } = {}) =>
    copies.checkout({
      revision: { provider: 'git', owner: 'Acme', repo: 'shop', ref: 'refs/heads/main', commit, ...revision },
      remote,
      depth: 0,
      submodules: false,
      log: (text) => log.push(text),
      ...more,
    });
  async function job(commit, more = {}) {
    const copy = await open(commit, more);
    await copy.release();
    const at = (path) => join(copy.folder, path);
    return { ...copy, at, read: (path) => readFileSync(at(path), 'utf8') };
  }
  return { root, copies, log, open, job };
}

export const fromFork = { ref: 'refs/pull/1/head', pullRequest: { number: 1, base: 'main', fork: true } };

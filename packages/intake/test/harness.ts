import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { repositoryName, silentLogger } from '@dymploy/core';
import { openQueue } from '@dymploy/queue';
import { openStore } from '@dymploy/store';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { createIntake } from '../src/index.ts';

export const SHOP = { provider: 'git', owner: 'acme', repo: 'shop' };
export const MAIN = 'refs/heads/main';
export const RULE = { provider: 'git', owner: 'acme', repositories: ['*'], branches: ['*'], tags: ['*'] };

export const jobFor = (revision) => ({
  name: repositoryName(revision),
  kind: 'docker',
  ref: revision.ref,
  commit: revision.commit,
  input: {},
});

export const pushOf = (commit, ref = MAIN, more = {}) => ({
  type: 'push',
  revision: { ...SHOP, ref, commit },
  message: 'Change',
  ...more,
});

export const deletionOf = (ref) => ({ type: 'delete', repository: SHOP, ref });

/** A forge in memory, for faults and races. `meanwhile` runs between its reading the refs and its answering. */
export function standInForge() {
  const commits = new Map();
  const answer = async (method, value) => {
    forge.calls.push(method);
    await forge.meanwhile(method);
    return value;
  };
  const refsWhere = (isPull) =>
    new Map([...forge.refs].filter(([ref]) => ref.startsWith('refs/pull/') === isPull));
  const forge = {
    refs: new Map(),
    /** The open pull requests, by ref. */
    pulls: new Map(),
    calls: [],
    meanwhile: (_method) => {},
    push(ref = MAIN, message = 'Change') {
      const commit = createHash('sha1').update(String(commits.size)).digest('hex');
      commits.set(commit, { time: commits.size, message });
      forge.refs.set(ref, commit);
      return commit;
    },
    /** Opens a pull request or pushes to it, and gives the event that tells of it. */
    propose(number, facts = {}) {
      const ref = `refs/pull/${number}/head`;
      const pullRequest = { number, base: 'main', fork: false, ...facts };
      forge.pulls.set(ref, pullRequest);
      return { type: 'push', revision: { ...SHOP, ref, commit: forge.push(ref), pullRequest } };
    },
    provider: {
      name: 'git',
      disablesFailingHooks: false,
      findTip: (_repository, ref) => answer('findTip', forge.refs.get(ref)),
      listRefs: () => answer('listRefs', refsWhere(false)),
      pullRequests: {
        find: (_repository, ref) => answer(`find ${ref}`, forge.pulls.get(ref)),
        list: () => answer('list', refsWhere(true)),
      },
      describe: () => answer('describe', commits),
    },
  };
  return forge;
}

/** An intake on a real queue, which is not started, so that every job stays to be looked at. */
export async function openTestIntake(provider, options = {}) {
  const { folder = scratchFolder('intake'), rules = [RULE], verifyTip = true, pollInterval = 0 } = options;
  const store = await openStore(join(folder, 'jobs.db'));
  const settings = { max_concurrent: 1, max_pending: 1000, on_busy: 'queue', ...options.settings };
  const shared = { store, logger: silentLogger };
  const queue = await openQueue({
    ...shared,
    logsDir: join(folder, 'logs'),
    settings,
    runner: async () => 0,
  });
  const intake = createIntake({
    ...shared,
    queue,
    rules: () => rules,
    forges: () => new Map([['git', { provider, verifyTip, pollInterval }]]),
    buildJob: options.buildJob ?? (async (revision) => jobFor(revision)),
  });
  const jobs = async () => (await queue.list({})).reverse();
  const deliver = (event, id) => intake.deliver('git', { id, events: [event].flat() });
  async function close() {
    await intake.close();
    await store.close();
  }
  return {
    intake,
    queue,
    store,
    jobs,
    deliver,
    close,
    built: async () => (await jobs()).map(({ commit }) => commit),
    poll: () => deliver({ type: 'changed', repository: SHOP }),
    async restart(changes = {}) {
      await close();
      return openTestIntake(provider, { ...options, folder, ...changes });
    },
  };
}

import { join } from 'node:path';
import { parseConfig } from '@dymploy/config';
import { isFinished, repositoryName } from '@dymploy/core';
import { openQueue } from '@dymploy/queue';
import { openStore } from '@dymploy/store';
import { startDymmer } from '@dymploy/testkit/dymmer';
import { until } from '@dymploy/testkit/process';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { onTestFinished } from 'vitest';
import { openControlPlane, withLocalApps } from '../src/index.ts';

export const MAIN = 'refs/heads/main';
export const PUSH = { provider: 'git', owner: 'acme', repo: 'shop', ref: MAIN, commit: 'a'.repeat(40) };

export const destination = (more = {}) => ({
  name: 'web',
  host: '127.0.0.1',
  user: 'deploy',
  ssh_key_ref: 'key',
  known_hosts_ref: 'hosts',
  ...more,
});

export const application = (id = 'shop', { repository = {}, ...more } = {}) => ({
  id,
  project_id: 'p1',
  owner_id: 'o1',
  repository: {
    provider: 'git',
    owner: 'acme',
    name: 'shop',
    branches: ['main'],
    tags: ['v1'],
    ...repository,
  },
  targets: [destination()],
  ...more,
});

export function configWith(settings = {}, more = {}) {
  const rule = (branches, repositories = ['shop']) => ({
    provider: 'git',
    owner: 'acme',
    repositories,
    branches,
  });
  const machine = { host: '127.0.0.1', user: 'deploy', key_file: '/keys/id', known_hosts: '/keys/hosts' };
  const bucket = { kind: 's3', endpoint: 'http://127.0.0.1', bucket: 'site', credentials_file: '/keys/s3' };
  const link = { url: 'wss://127.0.0.1/builders/websocket', builder_id: 'b1', token_file: '/keys/token' };
  const references = {
    ssh_keys: { key: '/keys/id' },
    known_hosts: { hosts: '/keys/hosts' },
    secrets: { env: 'vault' },
  };
  return parseConfig(
    JSON.stringify({
      data_dir: scratchFolder('plane'),
      webhooks: { git: { url: '/git' } },
      targets: {
        web: { ...machine, allow: [rule(['main'])] },
        vault: {
          ...machine,
          secrets: { command: ['/bin/true'] },
          allow: [rule(['next', 'dev'], ['shop', 'lib-*'])],
        },
        site: { ...bucket, allow: [rule(['main'], ['docs'])] },
      },
      control_plane: { ...link, ...references, ...settings },
      ...more,
    }),
  );
}

/** A control plane over a real queue. A job runs until the test ends it through `run`. */
export async function openTestPlane({
  apps = [application()],
  accept = ['shop'],
  timing,
  settings,
  start = true,
} = {}) {
  const dymmer = await startDymmer(apps);
  const config = configWith({ ...dymmer.settings, ...settings });
  const [lines, audits, runs] = [[], [], new Map()];
  const record = (level) => (fields, message) => lines.push({ level, message, ...fields });
  const logger = { info: record('info'), warn: record('warn'), error: record('error') };
  const store = await openStore(join(config.data_dir, 'jobs.db'));
  const runner = (_, context) =>
    new Promise((end) => {
      runs.set(context.job.id, { ...context, end });
      context.signal.addEventListener('abort', () => end(1));
    });
  const logsDir = join(config.data_dir, 'logs');
  const queue = await openQueue({ store, logsDir, runner, logger, settings: config.queue });
  const forge = { installation: 7, answer: async () => {} };
  const host = {
    jobs: queue,
    async enqueue(repository, ref, claim) {
      await forge.answer();
      const { origin, ...input } = await claim({
        ...PUSH,
        ...repository,
        ref,
        installation: forge.installation,
      });
      return queue.enqueue({
        name: repositoryName(repository),
        kind: 'docker',
        ref,
        commit: PUSH.commit,
        input,
        origin,
      });
    },
    abort: queue.abort,
    findInstallation: async ({ repo }) =>
      repo === 'shop' ? forge.installation : Promise.reject(new Error('no')),
    audit: (action, fields, user) => audits.push({ action, user, ...fields }),
  };
  const plane = await openControlPlane({
    config,
    host,
    logger,
    timing: { firstRetry: 10, watch: 20, ...timing },
  });
  onTestFinished(async () => {
    await plane.close();
    await queue.stop('the test is over');
    await Promise.all([store.close(), dymmer.stop()]);
  });
  const local = {
    list: () => withLocalApps(config, (apps) => apps.list()),
    accept: (id, confirm = () => {}) => withLocalApps(config, (apps) => apps.accept(id, 'operator', confirm)),
    revoke: (id, allowPushes = false) =>
      withLocalApps(config, (apps) => apps.revoke(id, { user: 'operator', allowPushes })),
  };
  queue.start();
  if (start) {
    plane.start();
    await dymmer.next('ready');
    for (const id of accept) await local.accept(id);
  }

  let requests = 0;
  const enqueue = (app = 'shop', more = {}) =>
    dymmer.command('enqueue', app, { ref: MAIN, request_id: `request-${++requests}`, ...more });
  const failures = () => lines.filter(({ message }) => message === 'control plane disconnected');

  async function run() {
    const { id } = (await enqueue()).data;
    const { reporter, end } = await until('the job to run', () => runs.get(id));
    async function finish() {
      end(0);
      await until('the job to end', async () => isFinished(await queue.get(id)));
    }
    return { id, reporter, finish };
  }

  return { dymmer, config, plane, queue, forge, local, lines, audits, failures, enqueue, run };
}

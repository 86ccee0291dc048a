import { join } from 'node:path';
import { isFinished, silentLogger } from '@dymploy/core';
import { openStore } from '@dymploy/store';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { openQueue } from '../src/index.ts';

export const SETTINGS = {
  max_concurrent: 2,
  max_pending: 1000,
  on_busy: 'queue',
  log_max_bytes: 10 * 1024 * 1024,
  keep_jobs: 500,
  keep_days: 30,
};

export const wanted = (repo = 'shop', more = {}) => ({
  name: `git/acme/${repo}`,
  kind: 'docker',
  ref: 'refs/heads/main',
  commit: 'a'.repeat(40),
  input: { repo },
  ...more,
});

/** A queue on a real database. Unless a runner is given, a job runs until the test ends it through `runs`. */
export async function openTestQueue({ folder = scratchFolder('queue'), settings = {}, ...options } = {}) {
  const store = await openStore(join(folder, 'jobs.db'));
  const logsDir = join(folder, 'logs');
  const runs = new Map();
  const runner = (_input, context) =>
    new Promise((end, fail) => {
      runs.set(context.job.id, { ...context, end, fail });
    });
  const queue = await openQueue({
    store,
    logsDir,
    runner,
    logger: silentLogger,
    settings: { ...SETTINGS, ...settings },
    ...options,
  });
  const events = [];
  if (!options.runner) queue.subscribe((event) => events.push(event));

  /** Lets the writes under way, and those that they lead to, be stored. */
  async function settle() {
    for (let turn = 0; turn < 4; turn++) await store.write(async () => {});
  }

  async function finished(id) {
    const ended = new Promise((resolve) =>
      queue.subscribe((event) => event.type === 'finished' && event.job.id === id && resolve(event.job)),
    );
    const job = await queue.get(id);
    return isFinished(job) ? job : ended;
  }

  async function running(job = wanted()) {
    queue.start();
    const { id } = await queue.enqueue(job);
    await settle();
    return { id, ...runs.get(id) };
  }

  async function wholeLog(id) {
    let entries = [];
    for (;;) {
      const page = await queue.readLog(id, { after: entries.at(-1)?.seq ?? 0, limit: 10_000 });
      if (page.length === 0) return entries;
      entries = entries.concat(page);
    }
  }
  const texts = async (id) => (await wholeLog(id)).map(({ text }) => text);

  return { queue, store, folder, logsDir, runs, events, settle, finished, running, wholeLog, texts };
}

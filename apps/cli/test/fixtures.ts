import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startDymploy } from '@dymploy/testkit/cli';
import { startDaemon } from '@dymploy/testkit/daemon';
import { until } from '@dymploy/testkit/process';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { onTestFinished } from 'vitest';

export const JOB_ID = '[0-9a-f]{12}-[0-9a-f]{10}';

/** A manifest of one step named `work`. */
export function manifest(script, { build = {}, ...rest } = {}) {
  const steps = [{ name: 'work', run: script }];
  return JSON.stringify({ version: 1, build: { image: { from: 'busybox' }, steps, ...build }, ...rest });
}

/** A repository whose main branch runs this script. It has no hook, so nothing is queued yet. */
export function project(daemon, name, script, rest = {}) {
  const repository = daemon.repository(name, { hook: false });
  const commit = repository.push({ 'dymploy.yaml': manifest(script, rest) });
  const queue = () => daemon.client.queue({ repo: repository.name, ref: 'main' });
  return { ...repository, commit, queue, run: async () => daemon.finished((await queue()).id) };
}

/** A script that prints `waiting`, and `released` once the test lets it go on. */
export function gate() {
  const path = join(scratchFolder('gate'), 'open');
  const open = () => writeFileSync(path, '');
  onTestFinished(open);
  return { script: `echo waiting; while [ ! -e ${path} ]; do sleep 0.05; done; echo released`, open };
}

export function untilLogged(daemon, job, line) {
  return until(`"${line}" in the log`, async () =>
    (await daemon.client.logs(job.id)).some(({ text }) => text === line),
  );
}

export function inBackground(daemon, args, options = {}) {
  const command = startDymploy([...args, '--socket', daemon.socket], options);
  onTestFinished(() => command.stop());
  const printed = (text) => until(`"${text}" from ${args[0]}`, () => command.output().includes(text));
  return { ...command, printed };
}

/** A daemon for one test. */
export async function ownDaemon(options = {}) {
  const daemon = await startDaemon(options);
  onTestFinished(() => daemon.stop());
  return daemon;
}

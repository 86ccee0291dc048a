import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startDymploy } from '@dymploy/testkit/cli';
import { until } from '@dymploy/testkit/process';
import { project as filesOf } from '@dymploy/testkit/scenario';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { expect, onTestFinished } from 'vitest';

export const JOB_ID = '[0-9a-f]{12}-[0-9a-f]{10}';

/** The files of a project with one step, named `work`. */
export const oneStep = (run, rest = {}) => filesOf([{ name: 'work', run }], rest);

/** A repository whose main branch runs this script. It has no hook, so nothing is queued yet. */
export function project(daemon, name, script, rest = {}) {
  const repository = daemon.repository(name, { hook: false });
  const commit = repository.push(oneStep(script, rest));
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

export function inBackground(args, options = {}) {
  const command = startDymploy(args, options);
  onTestFinished(() => command.stop());
  const hasEnded = () => command.child.stdout.closed && command.child.stderr.closed;
  async function printed(text) {
    await until(`"${text}" from ${args[0]}`, () => command.output().includes(text) || hasEnded());
    expect(command.output()).toContain(text);
  }
  return { ...command, printed };
}

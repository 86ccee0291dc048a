import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes, messageOf, runName } from '@dymploy/core';
import { flood, refusals } from '../flood.ts';
import { lostPushes, type Push, reusedNumbers } from '../history.ts';
import type { Soak } from '../part.ts';
import { DRY_RUN, type Rig, startRig } from '../rig.ts';
import { type Change, starved } from './fairness.ts';
import { checkFlatness, type Usage, usageOf } from './usage.ts';

const AT_ONCE = 4;

/** Many jobs over many repositories under many watchers, and then a restart on all that history. */
export async function jobs(soak: Soak): Promise<void> {
  const { sizes, random, check } = soak;
  const keep_jobs = sizes.jobs / 2;
  const rig = await startRig(soak, { config: { ...DRY_RUN, queue: { max_concurrent: AT_ONCE, keep_jobs } } });
  const changes: Change[] = [];
  const watchers = await Promise.all(
    Array.from({ length: sizes.watchers }, (_, index) => watch(soak, rig, index === 0 ? changes : undefined)),
  );

  const pushes: Push[] = [];
  const samples: Usage[] = [];
  let turn = 0;
  // One repository sends a fifth of all pushes.
  const sender = () => (random.below(5) === 0 ? 'r0' : `r${turn++ % sizes.repositories}`);
  for (let tenth = 0; tenth < 10; tenth++) {
    pushes.push(...(await flood(rig, Array.from({ length: sizes.jobs / 10 }, sender))));
    await rig.idle();
    await rig.wait('the watchers', () =>
      watchers.every((seen) => seen.error || seen.finished === seen.queued),
    );
    samples.push(usageOf(rig));
  }

  const all = await rig.client.jobs();
  await rig.wait('the watchers', () => watchers.every((seen) => seen.error || seen.finished >= all.length));
  check(
    `${sizes.jobs} pushes over ${new Set(all.map(({ name }) => name)).size} repositories all became jobs and succeeded`,
    [
      ...refusals(pushes),
      ...lostPushes(pushes, all),
      ...all.map((job) => job.state !== 'succeeded' && `${runName(job)} ${job.state}`),
    ],
  );
  check(
    `${sizes.watchers} watchers each saw every job`,
    watchers.map(({ error, queued }) => error ?? (queued !== all.length && `one saw ${queued} jobs`)),
  );
  check('no repository starves', starved(changes, AT_ONCE));
  checkFlatness(soak, samples);

  await rig.restart('SIGKILL');
  const logs = () => readdirSync(join(rig.dataDir, 'logs')).length;
  await rig.wait('the clean-up of history', () => logs() <= keep_jobs + sizes.repositories);
  soak.note(
    `${formatBytes(usageOf(rig).peakMemory)} at most to start on ${all.length} jobs and keep ${keep_jobs}`,
  );
  const more = await flood(
    rig,
    Array.from({ length: sizes.repositories }, (_, index) => `r${index}`),
  );
  const later = await rig.client.jobs();
  check('numbering goes on after a kill and a clean-up of that history', [
    ...refusals(more),
    ...lostPushes(more, later),
    ...reusedNumbers([...all, ...later], []),
  ]);
}

async function watch({ defer }: Soak, rig: Rig, changes?: Change[]) {
  const seen = { queued: 0, finished: 0, error: undefined as string | undefined };
  const leave = new AbortController();
  defer(() => leave.abort());
  const messages = rig.client.events({ batch: true }, leave.signal);
  await messages.next();
  async function read(): Promise<void> {
    for await (const message of messages) {
      if (message.type === 'queued' || message.type === 'finished') seen[message.type]++;
      if ('job' in message && message.job) changes?.push({ type: message.type, job: message.job });
    }
  }
  read().catch((error) => {
    seen.error = messageOf(error);
  });
  return seen;
}

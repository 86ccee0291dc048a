import { randomBytes } from 'node:crypto';
import { rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { KIB, MIB, SECOND } from '@dymploy/core';
import { asRoot } from '@dymploy/testkit/requirement';
import { smallDisk } from '@dymploy/testkit/small-disk';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { lostPushes, misdeliveries, type Push } from '../history.ts';
import type { Soak } from '../part.ts';
import { type EndedJob, startRig } from '../rig.ts';
import { allDelivered, startSink } from '../sink.ts';
import { liveCommit, site, sshTarget, uploadsLeft } from '../site.ts';
import { mustEndItsLog, mustFailOrBeDone, mustSucceed, outcomeOf } from '../verdicts.ts';
import { createGate } from './gate.ts';

const DISK_BYTES = 24 * MIB;
const FULL = /no space left|disk is full|out of disk ?space/i;
const MOMENTS = ['before a push', 'during a build', 'during a deployment', 'across a kill'] as const;

/** Fills a real file system under `data_dir`, to the last byte or nearly. */
export async function disk(soak: Soak): Promise<void> {
  soak.needs(asRoot('mounting a small disk'), SSHD);
  const { root, fill, free } = mountSmallDisk(soak);
  const sshd = await soak.use(startSshd());
  const sink = await soak.use(startSink('audit'));
  const rig = await startRig(soak, {
    config: {
      data_dir: join(root, 'data'),
      targets: { web: sshTarget(sshd.settings) },
      events: { sinks: [sink.settings] },
    },
  });
  const shop = rig.repository('shop');
  const pushes: Push[] = [];
  async function pushAnyway(files: Record<string, string | Uint8Array>): Promise<void> {
    const commit = shop.push({ ...files, noise: randomBytes(100 * KIB) });
    pushes.push({
      name: shop.name,
      ref: 'refs/heads/main',
      commit,
      answer: await rig.announce(shop.name, commit),
    });
  }

  const rooms = soak.sizes.everyFault
    ? [0, 1, 2, 3].map((step) => step * (40 + soak.random.below(80)) * KIB)
    : [0];
  const moments = soak.sizes.everyFault ? MOMENTS : [soak.random.pick(MOMENTS)];
  for (const [moment, room] of moments.flatMap((each) => rooms.map((room) => [each, room] as const))) {
    const gate = createGate();
    const step = { run: `${gate.script}; seq 5000` };
    const early = { build: `${step.run}; head -c 100000 /dev/urandom >out/data` };
    const files = site('shop', moment === 'during a deployment' ? { deploy: { steps: [step] } } : early);
    const newest = (await rig.client.jobs({ limit: 1 }))[0]?.number ?? 0;
    if (moment !== 'before a push') await rig.printed(await rig.push(shop, files), 'waiting');
    fill(room);
    if (moment === 'across a kill') await rig.restart('SIGKILL').catch(() => {});
    gate.open();
    await pushAnyway(files);
    await sleep(3 * SECOND);
    free();

    // It may refuse to start on a full disk, saying so. A service manager then starts it again.
    const hasEnded = rig.process().child.exitCode !== null;
    const refused = hasEnded && moment === 'across a kill' && FULL.test(rig.process().output());
    if (hasEnded && !refused)
      throw new Error(`the daemon ended ${moment}:\n${rig.process().output().slice(-1500)}`);
    if (refused) await rig.restart();
    await rig.idle();
    const met: EndedJob[] = [];
    for (const job of await rig.client.jobs()) if (job.number > newest) met.push(await rig.ended(job));
    const live = met.findIndex(({ commit }) => commit === liveCommit(sshd, 'shop'));
    const judge = (job: EndedJob, index: number) =>
      job.state === 'interrupted'
        ? mustEndItsLog(job)
        : mustFailOrBeDone(job, FULL, live >= 0 && live <= index);
    const next = await rig.run(shop, site('shop'));
    const outcomes = [...met.toReversed().map(outcomeOf), `a push got ${pushes.at(-1)?.answer}`].join('; ');
    soak.check(`${room / KIB} KiB left ${moment} (${outcomes}), and the next job works`, [
      ...met.map(judge),
      mustSucceed(next) || (liveCommit(sshd, 'shop') !== next.commit && 'the next job is not live'),
      ...uploadsLeft(sshd),
    ]);
  }

  await rig.idle();
  await allDelivered(rig);
  const jobs = await rig.client.jobs();
  soak.check('every 202 is a job, and the sink got every event in order', [
    ...lostPushes(pushes, jobs),
    ...misdeliveries(jobs, sink.events),
  ]);
}

function mountSmallDisk({ defer }: Soak) {
  const { root, stop } = smallDisk(DISK_BYTES);
  defer(stop);
  const ballast = join(root, 'ballast');
  return {
    root,
    fill(room: number): void {
      try {
        writeFileSync(ballast, Buffer.alloc(DISK_BYTES));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
      truncateSync(ballast, statSync(ballast).size - room);
    },
    free: () => rmSync(ballast),
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@dymploy/core';
import { DOCKER } from '@dymploy/testkit/docker';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import type { Bench, Benchmark } from '../bench.ts';
import { memoryOf, wakeUpsOf } from '../measure.ts';
import { atMost } from '../report.ts';
import { allow, IN_DOCKER, manifest, type Rig, startRig } from '../rig.ts';

export const idle: Benchmark = {
  needs: [DOCKER, SSHD],
  async run(bench) {
    const sshd = await bench.keep(startSshd());
    const config = { ...IN_DOCKER, targets: { web: { ...sshd.settings, allow: allow() } } };
    const [fresh, used] = [await startRig(bench, config), await startRig(bench, config)];
    const sections = { artifact: { paths: ['page'] }, deploy: { target: 'web', steps: [{ run: 'true' }] } };
    await used.build(used.repository(), manifest(['echo hello >page'], sections));
    // The daemon gives memory back after ten quiet seconds.
    await sleep(20 * SECOND);
    await Promise.all([watch(bench, fresh, 'after its start'), watch(bench, used, 'after a deployment')]);
  },
};

async function watch(bench: Bench, { pid }: Rig, when: string): Promise<void> {
  const before = wakeUpsOf(pid());
  await sleep(10 * SECOND);
  bench.report({
    work: `Idle daemon, 30 s ${when}`,
    ours: memoryOf(pid(), 'VmRSS'),
    unit: 'MB',
    goal: atMost(90),
    note: `${wakeUpsOf(pid()) - before} wake-ups in the last 10 s`,
  });
}

import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@dymploy/core';
import { until } from '@dymploy/testkit/process';
import type { Soak } from './part.ts';
import type { Rig } from './rig.ts';

/** Left to a timer alone, nearly every kill would meet a checkout or a build. */
const AIMS = ['start-up', ...Array(7).fill('any time'), 'build', 'pack', 'upload', 'steps', 'check'];

/** Kills and restarts the daemon, and resolves to how many kills were aimed at each moment. */
export async function killRepeatedly({ sizes, random }: Soak, rig: Rig, beforeKill: () => void) {
  const tally: Record<string, number> = {};
  let starting = Promise.resolve();
  for (let kill = 0; kill < sizes.kills; kill++) {
    // The first leaves a remote command behind, so that even a short run meets one.
    const aim = kill === 0 ? 'steps' : random.pick(AIMS);
    if (aim === 'start-up') starting.catch(() => {});
    else await starting;
    const isPhase = aim !== 'start-up' && aim !== 'any time';
    if (isPhase) await reached(rig, aim);
    await sleep(random.below(isPhase ? 150 : aim === 'start-up' ? 600 : 1500));

    const { child } = rig.process();
    if (child.exitCode !== null) throw new Error(`the daemon ended by itself:\n${rig.output().slice(-2000)}`);
    beforeKill();
    await rig.stop('SIGKILL');
    await starting.catch(() => {});
    tally[aim] = (tally[aim] ?? 0) + 1;
    starting = rig.restart();
  }
  await starting;
  return tally;
}

async function reached({ client }: Rig, phase: string): Promise<void> {
  const isThere = async () =>
    (await client.jobs({ state: 'running' })).some(({ steps }) =>
      steps?.some((step) => step.phase === phase),
    );
  // A kill that misses its aim is as good as any other.
  await until(phase, isThere, 20 * SECOND).catch(() => {});
}

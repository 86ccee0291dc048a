import assert from 'node:assert/strict';
import { ANY_ADDRESS } from '@dymploy/core';
import type { Bench, Benchmark } from '../bench.ts';
import { inTurn, times } from '../measure.ts';
import { DOCKER_COMMAND, dockerRun, shell } from '../programs.ts';
import { atMostTimes, faster, type Goal } from '../report.ts';
import { IN_DOCKER, manifest, phasesOf, type Rig, startRig } from '../rig.ts';

export const steps: Benchmark = {
  needs: DOCKER_COMMAND,
  async run(bench) {
    const rig = await startRig(bench, IN_DOCKER);
    await compare(bench, rig, 1, atMostTimes(1.5));
    await compare(bench, rig, 10, faster(3));
  },
};

export const hundredSteps: Benchmark = {
  needs: DOCKER_COMMAND,
  run: async (bench) => compare({ ...bench, rounds: 1 }, await startRig(bench, IN_DOCKER), 100),
};

/** A daemon's first job sets the firewall, as does one after ten minutes, and every fork's. */
export const firewall: Benchmark = {
  needs: DOCKER_COMMAND,
  async run(bench) {
    async function firstJob(allowed_addresses: string[]) {
      const rig = await startRig(bench, { runner: { kind: 'docker', params: { allowed_addresses } } });
      const repository = rig.repository();
      return async () => {
        await rig.restart();
        return (await rig.build(repository, manifest(['true']))).time;
      };
    }
    const { ours, peer } = await inTurn(bench, {
      ours: await firstJob([]),
      peer: await firstJob([ANY_ADDRESS]),
    });
    bench.report({ work: "A daemon's first job, of one step", ours, peer: ['with no firewall', peer] });
  },
};

async function compare(bench: Bench, rig: Rig, count: number, goal?: Goal): Promise<void> {
  const scripts = times(count, () => 'true');
  const repository = rig.repository(`steps-${count}`);
  let note = '';
  const { ours, peer } = await inTurn(bench, {
    async ours() {
      const run = await rig.build(repository, manifest(scripts));
      const passed = run.job.steps?.filter(({ phase, state }) => phase === 'build' && state === 'succeeded');
      assert.equal(passed?.length, count);
      note = phasesOf(run);
      return run.time;
    },
    async peer(round) {
      const wanted = round === 0 ? scripts.slice(0, 1) : scripts;
      return (await shell(wanted.map((script) => dockerRun(script)).join('\n'))).time;
    },
  });
  const work = `Empty steps (${count}), webhook to finished`;
  bench.report({ work, ours, peer: ['docker run --rm for each', peer], goal, note });
}

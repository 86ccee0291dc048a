import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '@dymploy/testkit/process';
import { scratchFolder } from '@dymploy/testkit/scratch';
import type { Bench, Benchmark } from '../bench.ts';
import { inTurn, timed, times } from '../measure.ts';
import { cli } from '../programs.ts';
import { manifest, type Rig, startRig } from '../rig.ts';

export const backlog: Benchmark = {
  needs: [],
  async run(bench) {
    for (const count of [10, 1000]) await waitingJobs(bench, count);
  },
};

async function waitingJobs(bench: Bench, count: number): Promise<void> {
  const rig = await startRig(bench);
  const gate = join(scratchFolder('gate'), 'open');
  const shop = rig.repository();
  shop.push(manifest([`until test -e ${gate}; do sleep 0.2; done`]));
  for (let queued = 0; queued <= count; queued++) await rig.client.queue({ repo: shop.name, ref: 'main' });

  const figures = await inTurn(bench, {
    async 'dymploy queue'() {
      const { time, output } = await cli(['queue', '--socket', rig.socket]);
      assert(output.split('\n').length > count);
      return time;
    },
    'The WebSocket snapshot': async () => (await timed(() => assertSnapshot(rig, count + 1))).time,
  });
  for (const [work, ours] of Object.entries(figures))
    bench.report({ work: `${work}, ${count} waiting`, ours });

  writeFileSync(gate, '');
  const { result, slowest } = await rig.probing(() => timed(rig.followNewest));
  const note = `slowest /healthz ${Math.round(slowest)} ms`;
  bench.report({
    work: `Each of ${count} waiting jobs, on the host runner`,
    ours: result.time / (count + 1),
    note,
  });
}

async function assertSnapshot({ client }: Rig, jobs: number): Promise<void> {
  for await (const message of client.events()) {
    return assert.equal(message.type === 'snapshot' && message.jobs?.length, jobs);
  }
}

export const catchUp: Benchmark = {
  needs: [],
  async run(bench) {
    for (const count of [1, 100]) {
      const rig = await startRig(bench, { runner: { kind: 'dryrun' } });
      const repositories = times(count, (index) => rig.repository(`shop-${index}`));
      for (const repository of repositories) await rig.build(repository);
      await rig.stop();
      const missed = repositories.map((repository) => repository.push());
      const { time } = await timed(async () => {
        await rig.restart();
        await until('the missed pushes', async () => {
          const built = (await rig.client.jobs({ state: 'succeeded', limit: count })).map(
            ({ commit }) => commit,
          );
          return missed.every((commit) => built.includes(commit));
        });
      });
      bench.report({ work: `Start and catch up, repositories with a missed push: ${count}`, ours: time });
    }
  },
};

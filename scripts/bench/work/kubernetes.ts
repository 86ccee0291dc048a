import assert from 'node:assert/strict';
import { DOCKER } from '@dymploy/testkit/docker';
import { KUBERNETES, startCluster } from '@dymploy/testkit/kubernetes';
import { until } from '@dymploy/testkit/process';
import type { Benchmark } from '../bench.ts';
import { inTurn, times } from '../measure.ts';
import { manifest, phasesOf, startRig } from '../rig.ts';

export const kubernetes: Benchmark = {
  needs: [DOCKER, KUBERNETES],
  async run(bench) {
    const cluster = await bench.keep(startCluster());
    const { params, kubectl } = await cluster.namespace('bench', { enforced: true });
    const rig = await startRig(bench, { runner: { kind: 'kubernetes', params } });
    const shop = rig.repository();
    for (const count of [1, 10]) {
      const files = manifest(times(count, () => 'echo >>lines; echo "lines: $(wc -l <lines)"'));
      let note = '';
      const { ours } = await inTurn(
        { rounds: Math.min(bench.rounds, 3) },
        {
          async ours() {
            const run = await rig.build(shop, files);
            assert(run.log.includes(`lines: ${count}`));
            await until('the removal of the pods', async () => !(await kubectl('get', 'pods', '-o=name')));
            note = phasesOf(run);
            return run.time;
          },
        },
      );
      bench.report({ work: `Short steps (${count}) on Kubernetes, webhook to finished`, ours, note });
    }
  },
};

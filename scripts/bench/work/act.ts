import assert from 'node:assert/strict';
import { DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import { fromConda } from '@dymploy/testkit/requirement';
import { scratchFolder } from '@dymploy/testkit/scratch';
import type { Benchmark } from '../bench.ts';
import { inTurn, times } from '../measure.ts';
import { run } from '../programs.ts';
import { faster } from '../report.ts';
import { IN_DOCKER, manifest, phasesOf, startRig } from '../rig.ts';

const SCRIPTS = times(10, (index) => `echo ${index} >>numbers; echo "lines: $(wc -l <numbers)"`);
const WORKFLOW = {
  on: 'push',
  jobs: { build: { 'runs-on': 'local', steps: SCRIPTS.map((run) => ({ run, shell: 'sh' })) } },
};
/** A local image, and no pull, cache server or engine socket in the container. */
const FLAGS = [
  `--platform=local=${TEST_IMAGE}`,
  '--pull=false',
  '--action-offline-mode',
  '--no-cache-server',
  '--container-daemon-socket=-',
];

export const act: Benchmark = {
  needs: [DOCKER, fromConda('act', ['act'])],
  async run(bench) {
    const rig = await startRig(bench, IN_DOCKER);
    const shop = rig.repository();
    shop.push({ ...manifest(SCRIPTS), '.github/workflows/build.yml': JSON.stringify(WORKFLOW) });
    const home = scratchFolder('act');
    const env = { HOME: home, XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home, ACT_DISABLE_VERSION_CHECK: '1' };
    let note = '';
    const { ours, peer } = await inTurn(bench, {
      async ours() {
        const build = await rig.build(shop);
        assert(build.log.includes('lines: 10'));
        note = phasesOf(build);
        return build.time;
      },
      async peer() {
        const { time, output } = await run('act', ['push', ...FLAGS], { cwd: shop.work, env });
        assert.match(output, /\| lines: 10/);
        return time;
      },
    });
    bench.report({ work: '10 short steps', ours, peer: ['act', peer], goal: faster(4), note });
  },
};

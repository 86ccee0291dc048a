import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOCKER } from '@dymploy/testkit/docker';
import { git } from '@dymploy/testkit/git';
import { scratchFolder } from '@dymploy/testkit/scratch';
import type { Benchmark } from '../bench.ts';
import { copySmallFiles } from '../inputs.ts';
import { inTurn } from '../measure.ts';
import { cli, shell } from '../programs.ts';
import { manifest, spanOf, startRig } from '../rig.ts';

export const largeRepository: Benchmark = {
  needs: [DOCKER],
  async run(bench) {
    const rig = await startRig(bench);
    for (const count of [100, 50_000]) {
      const size = `${count.toLocaleString('en')} files`;
      const shop = rig.repository(`files-${count}`);
      copySmallFiles(join(shop.work, 'src'), { count });
      shop.git('config', 'gc.auto', '0');
      shop.push(manifest(['cat version; touch leftover']));

      const clone = scratchFolder('clone');
      const first = await rig.probing(() => rig.build(shop, { version: 'first' }));
      bench.report({
        work: `First checkout, ${size}`,
        ours: spanOf(first.result.job, 'checkout'),
        peer: ['git clone', (await shell(`git clone -q file://${shop.bare} ${clone}`)).time],
        note: `slowest /healthz ${Math.round(first.slowest)} ms`,
      });

      const warm = await inTurn(bench, {
        async ours(round) {
          const { job, log } = await rig.build(shop, { version: `round ${round}` });
          assert(log.includes(`round ${round}`));
          return spanOf(job, 'checkout');
        },
        async peer(round) {
          const script = 'git fetch -q; git checkout -qf origin/main; git clean -qfdx';
          const { time } = await shell(script, { cwd: clone });
          assert.equal(readFileSync(join(clone, 'version'), 'utf8'), `round ${round}`);
          return time;
        },
      });
      const peer: [string, number] = ['git fetch, checkout -f and clean', warm.peer];
      bench.report({ work: `Later checkout, ${size}`, ours: warm.ours, peer });

      const out = scratchFolder('try');
      const { ours } = await inTurn(
        { rounds: Math.min(bench.rounds, 3) },
        {
          async ours(round) {
            writeFileSync(join(shop.work, 'version'), `uncommitted ${round}`);
            const { time, output } = await cli(['try', shop.work, '--out', out], {
              env: { DYMPLOY_CONFIG: undefined },
            });
            assert(output.includes(`uncommitted ${round}`));
            return time;
          },
        },
      );
      assert.equal(git(shop.work, 'status', '--porcelain'), 'M version');
      bench.report({ work: `dymploy try, one step, ${size}`, ours });
    }
  },
};

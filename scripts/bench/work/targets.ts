import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import type { Benchmark } from '../bench.ts';
import { copySmallFiles } from '../inputs.ts';
import { inTurn, times } from '../measure.ts';
import { cli } from '../programs.ts';
import { allow, manifest, startRig } from '../rig.ts';

export const targets: Benchmark = {
  needs: [SSHD],
  async run(bench) {
    const sshd = await bench.keep(startSshd());
    const names = times(32, (index) => `web-${index}`);
    const settings = names.map((name) => [name, { ...sshd.settings, allow: allow() }]);
    const rig = await startRig(bench, { targets: Object.fromEntries(settings) });
    for (const count of [1, 32]) {
      const shop = rig.repository(`targets-${count}`);
      copySmallFiles(join(shop.work, 'dist'), { count: 100 });
      const entries = names.slice(0, count).map((name) => ({ name, release_dir: `${count}/${name}` }));
      const deploy = { targets: entries, max_parallel: 8, release: {}, check: { run: 'true' } };
      shop.push(manifest(['true'], { artifact: { paths: ['dist'] }, deploy }));
      const assertLive = (version: string) => {
        for (const { release_dir } of entries) {
          assert.equal(readFileSync(join(sshd.home, release_dir, 'current/dist/version'), 'utf8'), version);
        }
      };

      const { release, rollback } = await inTurn(bench, {
        async release() {
          await rig.build(shop, { 'dist/version': 'good' });
          const { time } = await rig.build(shop, { 'dist/version': 'bad' });
          assertLive('bad');
          return time;
        },
        async rollback() {
          const { time } = await cli(['rollback', shop.name, '-f', '--socket', rig.socket]);
          assertLive('good');
          await rig.client.unlock({ repo: shop.name });
          return time;
        },
      });
      bench.report({ work: `A release of 100 files, targets: ${count}`, ours: release });
      bench.report({ work: `dymploy rollback -f, targets: ${count}`, ours: rollback });
    }
  },
};

import assert from 'node:assert/strict';
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder } from '@dymploy/testkit/scratch';
import type { Bench, Benchmark } from '../bench.ts';
import { copyBinaries, copySmallFiles } from '../inputs.ts';
import { inTurn } from '../measure.ts';
import { cli, shell } from '../programs.ts';
import { atMostTimes, faster } from '../report.ts';
import { manifest, spanOf, startRig } from '../rig.ts';

export const pack: Benchmark = {
  needs: [fromDebian(['pigz'], ['pigz'])],
  async run(bench) {
    await compare(bench, '20,000 small files', (folder) => copySmallFiles(folder, { count: 20_000 }));
    await compare(bench, '3 large binaries', copyBinaries);
  },
};

async function compare(bench: Bench, what: string, fill: (folder: string) => number): Promise<void> {
  const cwd = scratchFolder('pack');
  mkdirSync(join(cwd, 'dist'));
  const count = fill(join(cwd, 'dist'));
  const rig = await startRig(bench);
  const shop = rig.repository();
  shop.push(manifest([`cp -rl ${cwd}/dist dist`], { artifact: { paths: ['dist'] } }));
  const tar = (flags: string, name: string) => async () =>
    (await shell(`tar ${flags} ${name}.tar.gz dist; sha256sum ${name}.tar.gz`, { cwd })).time;

  let id = '';
  const { ours, gzip, pigz } = await inTurn(bench, {
    async ours() {
      const { job } = await rig.build(shop);
      id = job.id;
      return spanOf(job, 'pack');
    },
    gzip: tar('czf', 'gzip'),
    pigz: tar('-I pigz -cf', 'pigz'),
  });
  await cli(['artifact', id, '-o', 'ours.tar.gz', '--socket', rig.socket], { cwd });
  for (const name of ['ours', 'gzip', 'pigz']) {
    const { output } = await shell(`tar tzf ${name}.tar.gz | grep -vc '/$'`, { cwd });
    assert.equal(Number(output), count, `the files in the archive of ${name}`);
  }
  await shell('mkdir back; tar xzf ours.tar.gz -C back; diff -r dist back/dist', { cwd });

  const size = (name: string) => statSync(join(cwd, `${name}.tar.gz`)).size / 1e6;
  const work = `Pack ${what}`;
  bench.report({ work, ours, peer: ['tar czf and sha256sum', gzip], goal: faster(2) });
  bench.report({ work, ours, peer: ['the same with pigz', pigz] });
  bench.report({
    work: 'Its size',
    ours: size('ours'),
    unit: 'MB',
    peer: ['tar czf', size('gzip')],
    goal: atMostTimes(1.03),
  });
}

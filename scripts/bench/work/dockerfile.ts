import assert from 'node:assert/strict';
import { join } from 'node:path';
import { DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import type { Benchmark } from '../bench.ts';
import { copySmallFiles } from '../inputs.ts';
import { inTurn } from '../measure.ts';
import { atMostMore } from '../report.ts';
import { IN_DOCKER, manifest, phasesOf, startRig } from '../rig.ts';

const FILES = {
  Dockerfile: `FROM ${TEST_IMAGE}\nCOPY packages.txt /\nRUN cp /packages.txt /installed\n`,
  'packages.txt': 'compiler\n',
};

export const dockerfile: Benchmark = {
  needs: [DOCKER],
  async run(bench) {
    const rig = await startRig(bench, IN_DOCKER);
    const [built, pulled] = [rig.repository('built'), rig.repository('pulled')];
    for (const { work } of [built, pulled]) copySmallFiles(join(work, 'src'), { count: 500 });
    built.push({ ...FILES, ...manifest(['cat /installed'], { image: { dockerfile: 'Dockerfile' } }) });
    pulled.push({ ...FILES, ...manifest(['cat packages.txt']) });
    let note = '';
    const { ours, peer } = await inTurn(bench, {
      async ours(round) {
        const run = await rig.build(built, { version: `${round}` });
        assert(run.log.includes('compiler'));
        note = phasesOf(run);
        return run.time;
      },
      peer: async (round) => (await rig.build(pulled, { version: `${round}` })).time,
    });
    const work = 'A job whose Dockerfile has not changed';
    bench.report({ work, ours, peer: ['the same with from', peer], goal: atMostMore(500), note });
  },
};

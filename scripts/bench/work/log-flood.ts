import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '@dymploy/testkit/cli';
import { scratchFolder } from '@dymploy/testkit/scratch';
import type { Benchmark } from '../bench.ts';
import { inTurn, median } from '../measure.ts';
import { DOCKER_COMMAND, dockerRun, shell } from '../programs.ts';
import { atMost, atMostTimes } from '../report.ts';
import { IN_DOCKER, manifest, startRig } from '../rig.ts';

const LINES = 1_000_000;
const SCRIPT = `seq ${LINES} | sed 's|.*|compiled src/modules/part-&.ts without warnings|'`;

export const logFlood: Benchmark = {
  needs: DOCKER_COMMAND,
  async run(bench) {
    // The peer keeps every line too. Under a cap, a watcher that falls behind gets a marker in place of some.
    const rig = await startRig(bench, { ...IN_DOCKER, queue: { log_max_bytes: 0 } });
    const shop = rig.repository();
    await rig.build(shop, manifest(['true']));
    shop.push(manifest([SCRIPT]));
    const file = join(scratchFolder('log'), 'log');
    const delays: number[] = [];

    function assertWhole(): void {
      assert.equal(readFileSync(file, 'latin1').match(/\.ts without warnings$/gm)?.length, LINES);
    }
    const docker = (flags?: string) => async () => {
      const { time } = await shell(`${dockerRun(SCRIPT, flags)} >${file}`);
      assertWhole();
      return time;
    };

    const { ours, plain, unlogged } = await inTurn(bench, {
      async ours() {
        const command = commandLine(['queue', shop.name, '--ref', 'main', '-f', '--socket', rig.socket]);
        const { result, p99 } = await rig.probing(() => shell(`${command} >${file}`));
        assertWhole();
        delays.push(p99);
        return result.time;
      },
      plain: docker(),
      unlogged: docker('--log-driver none'),
    });
    const work = '1,000,000 lines, through dymploy queue -f >file';
    bench.report({ work, ours, peer: ['docker run >file', plain], goal: atMostTimes(1.5) });
    bench.report({ work, ours, peer: ['the same with --log-driver none', unlogged] });
    bench.report({ work: '/healthz p99 meanwhile', ours: median(delays.slice(1)), goal: atMost(50) });
    bench.report({ work: 'Peak memory', ours: rig.peakMemory(), unit: 'MB', goal: atMost(200) });
  },
};

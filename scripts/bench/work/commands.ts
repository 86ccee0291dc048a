import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Benchmark } from '../bench.ts';
import { inTurn } from '../measure.ts';
import { cli, run } from '../programs.ts';
import { atMostTimes } from '../report.ts';
import { startRig } from '../rig.ts';

const SITE = join(import.meta.dirname, '../../../examples/site');

export const commands: Benchmark = {
  needs: [],
  async run(bench) {
    const rig = await startRig(bench);
    const command = (args: string[], expected: RegExp) => async () => {
      const { time, output } = await cli(args);
      assert.match(output, expected);
      return time;
    };
    const { node, ...ours } = await inTurn(
      { rounds: bench.rounds * 5 },
      {
        'status --config': command(['status', '--config', rig.configPath], /running/),
        'status --socket': command(['status', '--socket', rig.socket], /running/),
        validate: command(['validate', SITE], /valid|ok/i),
        node: async () => (await run(process.execPath, ['-e', '0'])).time,
      },
    );
    for (const [words, time] of Object.entries(ours)) {
      bench.report({
        work: `dymploy ${words}`,
        ours: time,
        peer: ['node -e 0', node],
        goal: atMostTimes(2.5),
      });
    }
  },
};

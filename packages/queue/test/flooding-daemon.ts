// A process to kill: runs one job that prints for ever, and says when its log is well past the cap.
import { setImmediate } from 'node:timers/promises';
import { openTestQueue, wanted } from './harness.ts';

const { queue } = await openTestQueue({
  folder: process.argv[2],
  settings: { log_max_bytes: Number(process.argv[3]) },
  async runner(_input, { reporter }) {
    for (let round = 0; ; round++) {
      reporter.log('flood\n'.repeat(100));
      if (round === 200) console.log('past the cap');
      await setImmediate();
    }
  },
});
queue.start();
await queue.enqueue(wanted());

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Case } from './fixture.ts';

const TICKING = 'while :; do echo >>ticks; sleep 0.05; done';

export const STOP_CASES: Case[] = [
  {
    name: 'ends what a step leaves in the background',
    async run({ build }) {
      const { code } = await build([
        `(trap '' TERM; ${TICKING}) & until test -e ticks; do sleep 0.05; done`,
        'rm ticks; sleep 0.4; test ! -e ticks',
      ]);
      assert.equal(code, 0);
    },
  },
  {
    name: 'stops a step with TERM, and logs what it says then',
    async run({ open }) {
      const stop = new AbortController();
      const { run, printed, stdout } = await open([
        `trap 'echo tidied; exit 3' TERM; echo started; ${TICKING}`,
      ]);
      const running = run(0, stop.signal);
      await printed('started');
      stop.abort(new Error('stopped'));
      await Promise.allSettled([running]);
      assert.deepEqual(stdout, ['started', 'tidied']);
    },
  },
  {
    name: 'kills a step that ignores TERM',
    async run({ open }) {
      const stop = new AbortController();
      const { run, printed } = await open([`trap '' TERM; echo started; ${TICKING}`]);
      const running = run(0, stop.signal);
      await printed('started');
      stop.abort(new Error('stopped'));
      assert.notEqual(await running.catch(() => 'rejected'), 0);
    },
  },
  {
    name: 'does not start a step whose signal has fired',
    async run({ open }) {
      const { run, stdout } = await open(['echo started']);
      assert.notEqual(await run(0, AbortSignal.abort(new Error('stopped'))).catch(() => 'rejected'), 0);
      assert.deepEqual(stdout, []);
    },
  },
  {
    name: 'ends a running step when the session closes, and may be closed twice',
    async run({ open }) {
      const { run, printed, session, read } = await open([`trap '' TERM; echo started; ${TICKING}`]);
      const running = run(0).catch(() => 'rejected');
      await printed('started');
      await session.close();
      if (!session.collect) {
        const ticks = await read('ticks');
        await sleep(300);
        assert.equal(await read('ticks'), ticks);
      }
      assert.notEqual(await running, 0);
      await session.close();
    },
  },
];

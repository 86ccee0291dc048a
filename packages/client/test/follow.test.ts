import { CLOSE_CODES, createClient } from '@dymploy/client';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultyDaemon } from './faulty-daemon.ts';

const FINISHED = { type: 'finished', job: { state: 'succeeded' } };
const range = (from, to) => Array.from({ length: Math.max(to - from + 1, 0) }, (_, index) => from + index);
const lines = (from, to) => ({ type: 'lines', runs: [{ seq: from, texts: range(from, to).map(String) }] });

async function collect(events) {
  const seen = [];
  for await (const event of events) {
    seen.push(...(event.type === 'lines' ? event.entries.map(({ seq }) => seq) : [event.type]));
  }
  return seen;
}

test('however a connection ends, each entry comes once and in order', async () => {
  const cut = fc.record({
    count: fc.nat(6),
    repeats: fc.nat(2),
    how: fc.constantFrom('terminate', CLOSE_CODES.tooSlow, CLOSE_CODES.stopping, CLOSE_CODES.finished),
  });
  const property = fc.asyncProperty(fc.array(cut, { maxLength: 3 }), fc.nat(5), async (cuts, start) => {
    const remaining = [...cuts];
    const { socket } = await faultyDaemon({
      onStream({ stream, query, send }) {
        const after = Number(query.after);
        const { count = 30 - after, repeats = 0, how } = remaining.shift() ?? {};
        send(lines(Math.max(after + 1 - repeats, 1), after + count), () => {
          if (!how) send(FINISHED);
          else if (how === 'terminate') stream.terminate();
          else stream.close(how);
        });
      },
    });
    const seen = await collect(createClient({ socket }).follow('job', start));
    expect(seen.filter((event) => event !== 'reconnecting')).toEqual([...range(start + 1, 30), 'finished']);
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});

test('it waits for a daemon that comes back', async () => {
  const daemon = await faultyDaemon({
    onStream({ query, send }) {
      if (query.after === '2') return send(lines(3, 4), () => send(FINISHED));
      send(lines(1, 2), () => {
        daemon.close();
        setTimeout(daemon.listen, 500);
      });
    },
  });
  const seen = await collect(createClient({ socket: daemon.socket }).follow('job'));
  expect(seen).toEqual([1, 2, 'reconnecting', 3, 4, 'finished']);
});

test('it gives up on one that stays away, and never waits for one that was not there', async () => {
  const daemon = await faultyDaemon({ onStream: ({ send }) => send(lines(1, 2), daemon.close) });
  const client = createClient({ socket: daemon.socket });
  await expect(collect(client.follow('job', 0, { reconnectFor: 300 }))).rejects.toThrow(
    /gave up following job after 300ms: no daemon/,
  );
  await expect(collect(client.follow('job'))).rejects.toMatchObject({ problem: 'absent' });
});

test("the daemon's own error ends it", async () => {
  const { socket } = await faultyDaemon({
    onStream: ({ send }) => send({ type: 'error', error: 'bad log' }),
  });
  await expect(collect(createClient({ socket }).follow('job'))).rejects.toThrow('bad log');
});

test('a signal ends a quiet stream', async () => {
  const controller = new AbortController();
  const { socket } = await faultyDaemon({ onStream: ({ send }) => send(lines(1, 1)) });
  const events = createClient({ socket }).follow('job', 0, { signal: controller.signal });
  await events.next();
  const next = events.next();
  controller.abort(new Error('enough'));
  await expect(next).rejects.toThrow('enough');
});

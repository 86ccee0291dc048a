import { join } from 'node:path';
import { silentLogger } from '@dymploy/core';
import { openStore } from '@dymploy/store';
import { until } from '@dymploy/testkit/process';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { expect, onTestFinished, test } from 'vitest';
import { LONGEST_BACKLOG, openOutbox } from '../src/index.ts';

function receiver(name, fail = () => undefined, wants = () => true) {
  const got = [];
  const deliver = async (event) => {
    const error = fail(event);
    if (error) throw error;
    got.push(event);
  };
  return { name, got, wants, deliver };
}

const dead = (name) => receiver(name, () => new Error('connection refused'));

async function setUp() {
  const store = await openStore(join(scratchFolder(), 'jobs.db'));
  const opened = [];
  onTestFinished(async () => {
    await Promise.all(opened.map((outbox) => outbox.close(0)));
    await store.close();
  });
  async function open(...receivers) {
    const outbox = await openOutbox({
      store,
      receivers: () => receivers,
      logger: silentLogger,
      firstRetry: 1,
    });
    opened.push(outbox);
    const send = (...events) =>
      Promise.all(events.map((event) => store.write((write) => outbox.record(write, event))));
    return { ...outbox, send };
  }
  return { store, open };
}

test('a failing receiver gets everything in order, and a dead one delays no other', async () => {
  let calls = 0;
  const flaky = receiver('flaky', () => calls++ % 3 !== 2 && new Error('500'));
  const outbox = await (await setUp()).open(dead('dead'), flaky);
  await outbox.send(1, 2, 3, 4);
  await until('the backlog to go', async () => (await outbox.backlogs())[1].backlog === 0);
  expect(flaky.got).toEqual([1, 2, 3, 4]);
  expect(await outbox.backlogs()).toEqual([
    { name: 'dead', backlog: 4, last_error: 'connection refused' },
    { name: 'flaky', backlog: 0 },
  ]);
});

test('an event whose write is undone is never delivered', async () => {
  const { store, open } = await setUp();
  const sink = receiver('sink');
  const outbox = await open(sink);
  const undone = store.write(async (write) => {
    await outbox.record(write, 'undone');
    throw new Error('refused');
  });
  await expect(undone).rejects.toThrow('refused');
  await outbox.send('kept');
  await outbox.close();
  expect(sink.got).toEqual(['kept']);
});

test('a backlog outlives a restart, a new receiver starts at what is kept, and a removed one loses its own', async () => {
  const { open } = await setUp();
  const first = await open(dead('stays'), dead('goes'));
  await first.send(1, 2, 3);
  await first.close();

  const [stays, added] = [receiver('stays'), receiver('added', undefined, (event) => event > 1)];
  await (await open(stays, added)).close();
  expect([stays.got, added.got]).toEqual([
    [1, 2, 3],
    [2, 3],
  ]);

  const back = receiver('goes');
  await (await open(back)).close();
  expect(back.got).toEqual([]);
});

test('a renamed receiver keeps its backlog', async () => {
  const { open } = await setUp();
  const first = await open(dead('old'));
  await first.send(1, 2);
  await first.close();
  const renamed = receiver('new');
  await (await open(renamed)).close();
  expect(renamed.got).toEqual([1, 2]);
});

test('an event that is refused for good does not block the next', async () => {
  const sink = receiver(
    'sink',
    (event) => event === 1 && Object.assign(new Error('gone'), { permanent: true }),
  );
  const outbox = await (await setUp()).open(sink);
  await outbox.send(1, 2);
  await outbox.close();
  expect(sink.got).toEqual([2]);
});

test('a backlog past the bound loses its oldest events', async () => {
  const { store, open } = await setUp();
  const outbox = await open(dead('dead'));
  await store.write(async (write) => {
    for (let from = 0; from < LONGEST_BACKLOG + 1000; from += 1000) {
      const rows = Array.from({ length: 1000 }, (_, index) => ({
        receiver: 'dead',
        event: `${from + index}`,
      }));
      await write.insertInto('outbox').values(rows).execute();
    }
  });
  await outbox.prune();
  expect((await outbox.backlogs())[0].backlog).toBe(LONGEST_BACKLOG);
  expect(await store.db.selectFrom('outbox').select('event').orderBy('seq').executeTakeFirst()).toEqual({
    event: '1000',
  });
});

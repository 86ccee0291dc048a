import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '@dymploy/testkit/process';
import { project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import WebSocket from 'ws';

async function watch({ socket: path }, query = '') {
  const socket = new WebSocket(`ws+unix://${path}:/v1/events${query}`);
  const messages = [];
  socket.on('message', (data) => messages.push(JSON.parse(data)));
  const closed = once(socket, 'close').then(([code]) => code);
  await once(socket, 'open');
  return { socket, messages, closed };
}

test('a watcher gets a snapshot, then every change in order', async () => {
  const daemon = await scenario();
  const { messages } = await watch(daemon);
  const job = await daemon.run(daemon.repository(), project(['echo hello']));
  await until('the last message', () => messages.at(-1).type === 'finished');
  const output = messages.filter(({ type }) => type === 'output');
  expect(messages[0]).toEqual({ type: 'snapshot' });
  expect(messages.map(({ type }) => type).filter((type) => type !== 'output')).toEqual([
    'snapshot',
    'queued',
    'started',
    'finished',
  ]);
  expect(output.map(({ entry }) => entry.text).join('\n')).toBe(job.log);
  expect(output.every((message) => message.job.id === job.id)).toBe(true);
});

test('a replay joins the live log with no gap or repeat', async () => {
  const daemon = await scenario();
  const gate = join(scratchFolder(), 'gate');
  const script = `echo up; until [ -e ${gate} ]; do seq 50; sleep 0.01; done; seq 2000`;
  const job = await daemon.jobAt(daemon.repository().push(project([script])));
  await daemon.printed(job, 'up');
  const { messages, closed } = await watch(daemon, `?job=${job.id}&after=2`);
  await until('live output', () => messages.some((message) => message.job));
  writeFileSync(gate, '');
  expect(await closed).toBe(1000);
  expect(messages.pop()).toMatchObject({ type: 'finished', job: { state: 'succeeded' } });
  expect(messages[0].job).toBeUndefined();
  expect(messages.map(({ entry }) => entry.seq)).toEqual(messages.map((_, index) => index + 3));
  expect(messages.at(-1).entry.text).toBe('job finished: succeeded (exit code 0)');
});

test('a watcher that does not read is disconnected, with no gap in what it got, and the job goes on', async () => {
  const daemon = await scenario();
  const { socket, messages, closed } = await watch(daemon);
  socket.pause();
  const job = await daemon.jobAt(daemon.repository().push(project(['seq 200000'])));
  expect((await daemon.finished(job.id)).state).toBe('succeeded');
  socket.resume();
  expect([1013, 1006]).toContain(await closed);
  const seqs = messages.flatMap(({ entry }) => entry?.seq ?? []);
  expect(seqs.length).toBeLessThan(200_000);
  expect(seqs).toEqual(seqs.map((_, index) => index + 1));
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { recording } from '@dymploy/testkit/recording';
import { expect, onTestFinished, test } from 'vitest';
import { createSink, jobEvent } from '../src/index.ts';

async function endpoint(status) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(JSON.parse(await text(request)));
    response.writeHead(status, { location: '/elsewhere' }).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}/`, bodies };
}

const event = (job) => jobEvent(recording(job).job);
const { signal } = new AbortController();

test('an event carries no error text or stop reason', async () => {
  const { url, bodies } = await endpoint(204);
  const failed = event({ state: 'failed', error: 'private words', stop_reason: 'private words' });
  await createSink({ name: 's', url, key: 'k' }).deliver(failed, signal);
  expect(bodies[0]).toMatchObject({ type: 'finished', state: 'failed', kind: 'docker', duration_ms: 0 });
  expect(JSON.stringify(bodies)).not.toContain('private');
});

test('a redirect is neither followed nor an acknowledgement', async () => {
  const { url, bodies } = await endpoint(307);
  await expect(createSink({ name: 's', url }).deliver(event(), signal)).rejects.toThrow('answered 307');
  expect(bodies).toHaveLength(1);
});

test('filters name repositories in any letter case, and types', () => {
  const sink = createSink({ name: 's', url: '', repositories: ['git/Acme/shop'], types: ['started'] });
  const events = [event(), event({ state: 'queued' }), event({ name: 'git/acme/blog' })];
  expect(events.map(sink.wants)).toEqual([true, false, false]);
});

test('a branch name mentions no one in a chat message', async () => {
  const { url, bodies } = await endpoint(200);
  const mention = event({ ref: 'refs/heads/`<!channel>@everyone<@U1>', state: 'failed', exit_code: 2 });
  await createSink({ name: 's', url, format: 'slack' }).deliver(mention, signal);
  expect(bodies[0].text).toContain('failed (exit 2)');
  expect(bodies[0].text).toContain("`'&lt;!channel&gt;@\u200beveryone&lt;@\u200bU1&gt;`");
});

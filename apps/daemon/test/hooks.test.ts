import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { project, scenario } from '@dymploy/testkit/scenario';
import { expect, test } from 'vitest';

const pushOf = (commit, ref = 'refs/heads/main', repository = 'acme/shop') => ({ repository, ref, commit });
const noPolling = { git: { poll_interval: '0s' } };
const unsigned = { 'x-hub-signature-256': 'sha256=00' };

test('each kind of delivery gets its answer, and only an accepted one makes a job', async () => {
  const daemon = await scenario({
    config: { runner: { kind: 'dryrun' }, webhook_max_body_bytes: 2000, webhooks: noPolling },
  });
  const shop = daemon.repository('shop', { hook: false });
  const [older, tip] = [shop.push(), shop.push()];
  const { post } = daemon;

  expect(await (await fetch(`${daemon.url}/healthz`)).json()).toEqual({ status: 'ok' });
  expect((await fetch(`${daemon.url}/hooks/git`)).status).toBe(405);
  expect(await post(pushOf(tip), {}, '/hooks/github')).toBe('404 unknown provider');
  expect(await post('x'.repeat(2001))).toBe('413 too large');
  expect(await post(pushOf(tip), unsigned)).toBe('401 unauthorized');
  expect(await post('{"repository":')).toBe('400 malformed');
  expect(await post('')).toBe('400 malformed');
  expect(await post(pushOf(tip, 'refs/heads/main', '../shop'))).toBe('400 malformed');
  expect(await post(pushOf('0'.repeat(40), 'refs/heads/gone'))).toBe('200 ignored');
  expect(await post(pushOf(tip, 'refs/heads/main', 'other/shop'))).toBe('403 forbidden');
  expect(await post(pushOf(older))).toBe('200 stale');
  renameSync(shop.bare, `${shop.bare}.away`);
  expect(await post(pushOf(tip))).toBe('503 could not verify (30)');
  renameSync(`${shop.bare}.away`, shop.bare);
  expect(await daemon.client.jobs()).toEqual([]);

  expect(await post(pushOf(tip))).toBe('202 accepted');
  expect(await post(pushOf(tip))).toBe('200 duplicate');
  await daemon.restart('SIGKILL');
  expect(await post(pushOf(tip))).toBe('200 duplicate');
  expect(await daemon.client.jobs()).toMatchObject([
    { name: 'git/acme/shop', number: 1, commit: tip, kind: 'dryrun' },
  ]);
});

test('a full queue answers busy, and on_busy: reject drops a push to a busy ref', async () => {
  const queue = { max_concurrent: 1, max_pending: 1, on_busy: 'reject' };
  const daemon = await scenario({ config: { queue, webhooks: noPolling } });
  const shop = daemon.repository('shop', { hook: false });
  const first = shop.push(project(['echo up; sleep 600']));
  expect(await daemon.post(pushOf(first))).toBe('202 accepted');
  await daemon.printed(await daemon.jobAt(first), 'up');
  const second = shop.push();
  shop.git('push', 'origin', 'HEAD:refs/heads/a', 'HEAD:refs/heads/b');
  expect(await daemon.post(pushOf(second))).toBe('200 dropped');
  expect(await daemon.post(pushOf(second, 'refs/heads/a'))).toBe('202 accepted');
  expect(await daemon.post(pushOf(second, 'refs/heads/b'))).toBe('503 busy (30)');
});

test('the signature covers the raw bytes, even when a character is split between two writes', async () => {
  const daemon = await scenario({ config: { runner: { kind: 'dryrun' } } });
  const commit = daemon.repository('shop', { hook: false }).push();
  const body = Buffer.from(JSON.stringify({ ...pushOf(commit), message: '🚀' }));
  const signature = `sha256=${createHmac('sha256', daemon.secret).update(body).digest('hex')}`;
  const call = request(`${daemon.url}/hooks/git`, {
    method: 'POST',
    headers: { 'x-hub-signature-256': signature },
  });
  call.write(body.subarray(0, -4));
  await sleep(50);
  call.end(body.subarray(-4));
  const [response] = await once(call, 'response');
  expect(response.resume().statusCode).toBe(202);
});

test('addresses are limited apart, and only a trusted proxy can name one', async () => {
  const config = { webhook_rate_per_ip_per_minute: 1 };
  const from = (address) => ({ ...unsigned, 'x-forwarded-for': address });
  const direct = await scenario({ config });
  expect(await direct.post('', from('203.0.113.1'))).toBe('401 unauthorized');
  expect(await direct.post('', from('203.0.113.2'))).toBe('429 rate limited (60)');

  const proxied = await scenario({ config: { ...config, trusted_proxies: ['127.0.0.0/8', '198.51.100.7'] } });
  expect(await proxied.post('', from('203.0.113.1'))).toBe('401 unauthorized');
  expect(await proxied.post('', from('203.0.113.2'))).toBe('401 unauthorized');
  expect(await proxied.post('', from('203.0.113.9, ::ffff:203.0.113.1, 198.51.100.7'))).toBe(
    '429 rate limited (60)',
  );
  expect(await proxied.post('', from('nonsense'))).toBe('401 unauthorized');
  expect(await proxied.post('', from('198.51.100.7'))).toBe('429 rate limited (60)');
});

test.for([
  ['the shared budget, which only signed ones spend,', { webhook_rate_per_minute: 1 }],
  ["an address's limit", { webhook_rate_per_ip_per_minute: 2 }],
])('a delivery that %s refuses is built by catch-up', async ([, limit]) => {
  const daemon = await scenario({
    config: { runner: { kind: 'dryrun' }, ...limit, webhooks: { git: { poll_interval: '1s' } } },
  });
  const [shop, blog] = ['shop', 'blog'].map((name) =>
    daemon.repository(name, { hook: false }).push({ name }),
  );
  expect(await daemon.post('', unsigned)).toBe('401 unauthorized');
  expect(await daemon.post(pushOf(shop))).toBe('202 accepted');
  expect(await daemon.post(pushOf(blog, 'refs/heads/main', 'acme/blog'))).toBe('429 rate limited (60)');
  expect(await daemon.jobAt(blog)).toMatchObject({ name: 'git/acme/blog', number: 1 });
});

test("over its address's limit, a large delivery is refused unread and an unsigned one is not logged", async () => {
  const daemon = await scenario({ config: { webhook_rate_per_ip_per_minute: 1 } });
  await daemon.post('{}');
  const call = request(`${daemon.url}/hooks/git`, { method: 'POST', headers: { 'content-length': 300_000 } });
  call.flushHeaders();
  const [response] = await once(call, 'response');
  expect(response.resume().statusCode).toBe(429);
  call.destroy();
  expect(await daemon.post('{}', unsigned)).toBe('429 rate limited (60)');
  await daemon.stop();
  expect(daemon.output()).not.toContain('webhook refused');
});

test('an address far over its limit is refused unread', async () => {
  const daemon = await scenario({ config: { webhook_rate_per_ip_per_minute: 1 } });
  for (let count = 0; count <= 600; count++) await daemon.post('{}', unsigned);
  const call = request(`${daemon.url}/hooks/git`, { method: 'POST', headers: { 'content-length': 2 } });
  call.flushHeaders();
  const [response] = await once(call, 'response');
  expect(response.resume().statusCode).toBe(429);
  call.destroy();
});

test('a push that a draining daemon refuses is built after the next start', async () => {
  const daemon = await scenario();
  const busy = await daemon.jobAt(daemon.repository('slow').push(project(['echo up; sleep 600'])));
  await daemon.printed(busy, 'up');
  await daemon.client.stop({ graceful: true });
  const commit = daemon.repository('shop', { hook: false }).push(project(['true']));
  expect(await daemon.post(pushOf(commit))).toBe('503 shutting down: not accepting new jobs (60)');
  expect((await fetch(`${daemon.url}/healthz`)).status).toBe(200);
  await daemon.restart();
  expect((await daemon.ended(await daemon.jobAt(commit))).state).toBe('succeeded');
});

// Input past a stated limit, through the built daemon.
import { request } from 'node:http';
import { KIB, MIB } from '@dymploy/core';
import { dymploy } from '@dymploy/testkit/cli';
import { project, scenario } from '@dymploy/testkit/scenario';
import { secretFile } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';

const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

test('an oversized request is refused, and the next one is served', async () => {
  const daemon = await scenario({
    config: { runner: { kind: 'dryrun' }, webhooks: { git: { poll_interval: '0s' } } },
  });
  const push = {
    repository: 'acme/shop',
    ref: 'refs/heads/main',
    commit: daemon.repository('shop', { hook: false }).push(),
  };
  const withExtra = (json) => JSON.stringify(push).replace('{', `{"extra":${json},`);
  for (const body of [
    withExtra(nested(64)),
    withExtra(nested(2 * MIB)),
    withExtra(`[${'{},'.repeat(MIB)}0]`),
    `payload=${encodeURIComponent(withExtra(nested(64)))}`,
    { ...push, ref: `refs/heads/${'a'.repeat(1014)}` },
    { ...push, repository: `acme/${'a'.repeat(101)}` },
    { ...push, repository: `${'a/'.repeat(129)}shop` },
  ]) {
    expect(await daemon.post(body)).toBe('400 malformed');
  }

  // No body is sent, so the answer cannot have waited for one.
  const statusOf = (where, headers) =>
    new Promise((resolve, reject) => {
      const call = request({ ...where, method: 'POST', headers, agent: false }, ({ statusCode }) => {
        resolve(statusCode);
        call.destroy();
      });
      call.on('error', reject).flushHeaders();
    });
  const hook = { host: '127.0.0.1', port: new URL(daemon.url).port, path: '/hooks/git' };
  const announcing = (bytes) => ({ 'content-type': 'application/json', 'content-length': bytes });
  expect(await statusOf(hook, announcing(5 * MIB + 1))).toBe(413);
  expect(await statusOf(hook, { long: 'a'.repeat(64 * KIB) })).toBe(431);
  expect(await statusOf({ socketPath: daemon.socket, path: '/v1/queue' }, announcing(4 * KIB + 1))).toBe(400);
  await expect(daemon.client.jobs({ limit: 1001 })).rejects.toThrow('limit');
  await expect(daemon.client.logs('any', { limit: 10_001 })).rejects.toThrow('limit');
  expect(await daemon.post(withExtra(nested(63)))).toBe('202 accepted');
});

test('an oversized manifest or configuration is refused by name', async () => {
  const daemon = await scenario();
  const shop = daemon.repository();
  for (const [text, why] of [
    [`a: ${nested(30_000)}`, /nest/],
    [`${'- '.repeat(30_000)}a`, /nest/],
    ['a: &a [x, x]\nb: [*a, *a]', /anchor|alias/],
    [`# ${'a'.repeat(64 * KIB)}`, /limit is 65536/],
    [project(Array(101).fill('true'))['dymploy.yaml'], /100/],
  ]) {
    expect(await daemon.run(shop, { 'dymploy.yaml': text })).toMatchObject({
      state: 'failed',
      log: expect.stringMatching(why),
    });
  }
  for (const [text, why] of [
    [`a: ${nested(MIB)}`, /nest/],
    ['#'.repeat(4 * MIB + 1), /limit is 4194304/],
  ]) {
    expect(await dymploy(['serve', '--config', secretFile(text)])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(why),
    });
  }
});

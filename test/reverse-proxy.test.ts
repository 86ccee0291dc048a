import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { loadConfig } from '@dymploy/config';
import { createCertificate } from '@dymploy/testkit/certificates';
import { examplePath } from '@dymploy/testkit/examples';
import { freePort, startProcess, until } from '@dymploy/testkit/process';
import { fromDebian } from '@dymploy/testkit/requirement';
import { project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, secretFile, writeFiles } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test } from 'vitest';

const TOKEN = 't'.repeat(32);

/** A daemon behind examples/nginx.conf, in which only addresses and the certificate's paths are changed. */
async function setUp(config = {}) {
  const { trusted_proxies } = loadConfig(examplePath('split-config/config.yaml'));
  const api = { token_file: secretFile(TOKEN) };
  const daemon = await scenario({ config: { trusted_proxies, api, ...config } });
  const [port, { caFile, keyFile, cert }] = [await freePort(), createCertificate()];
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${use};`,
  );
  const folder = writeFiles(scratchFolder('nginx'), {
    'nginx.conf': `daemon off; master_process off; pid pid; events {}
      http { access_log off; ${temporary.join(' ')} include dymploy.conf; }`,
    'dymploy.conf': readFileSync(examplePath('nginx.conf'), 'utf8')
      .replace('listen 443', `listen 127.0.0.1:${port}`)
      .replace('http://127.0.0.1:8080', daemon.url)
      .replace(/\S+fullchain.pem/, caFile)
      .replace(/\S+privkey.pem/, keyFile),
  });
  const nginx = startProcess('nginx', ['-p', folder, '-c', join(folder, 'nginx.conf'), '-e', 'stderr']);
  onTestFinished(() => nginx.stop());

  const url = `https://127.0.0.1:${port}`;
  const open = (path, options = {}) => request(url + path, { ca: cert, agent: false, ...options });
  async function status(path, { body, ...options } = {}) {
    const [response] = await once(open(path, options).end(body), 'response');
    return response.resume().statusCode;
  }
  await until('nginx', async () => nginx.child.exitCode !== null || (await status('/healthz')) === 200);
  expect(nginx.child.exitCode, nginx.output()).toBe(null);
  return { daemon, url, caFile, open, status };
}

suiteNeeding([fromDebian(['nginx', 'openssl'], ['nginx-light', 'openssl'])], 'examples/nginx.conf', () => {
  test("carries a push, and its live log to a page's WebSocket", async () => {
    const { daemon, url, caFile, open } = await setUp();
    const headers = {
      connection: 'upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': 13,
      'sec-websocket-key': btoa('0123456789abcdef'),
      origin: url,
      authorization: `Bearer ${TOKEN}`,
    };
    const asking = open('/api/v1/events', { headers }).end();
    asking.on('response', ({ statusCode }) => asking.emit('error', new Error(`answered ${statusCode}`)));
    const [, socket] = await once(asking, 'upgrade');
    onTestFinished(() => socket.destroy());
    let frames = '';
    socket.on('data', (chunk) => {
      frames += chunk;
    });

    const shop = daemon.repository();
    shop.git('-C', shop.bare, 'config', 'dymploy.url', `${url}/hooks/git`);
    shop.git('-C', shop.bare, 'config', 'dymploy.caFile', caFile);
    expect((await daemon.run(shop, project(['echo "line $((6 * 7))"']))).state).toBe('succeeded');
    await until('the live line', () => frames.includes('"line 42"'));
  });

  test('passes on a delivery of the largest size', async () => {
    const { status } = await setUp();
    expect(await status('/hooks/git', { method: 'POST', body: Buffer.alloc(5 * 2 ** 20) })).toBe(401);
  });

  // Only Linux answers on all of 127.0.0.0/8.
  test.runIf(process.platform === 'linux')(
    'gives each sender its own limit, whatever it claims',
    async () => {
      const { status } = await setUp({ webhook_rate_per_ip_per_minute: 1 });
      const from = (localAddress, headers = {}) =>
        status('/hooks/git', { method: 'POST', body: '{}', localAddress, headers });
      expect(await from('127.0.0.2')).toBe(401);
      expect(await from('127.0.0.2', { 'x-forwarded-for': '127.0.0.4' })).toBe(429);
      expect(await from('127.0.0.3')).toBe(401);
    },
  );
});

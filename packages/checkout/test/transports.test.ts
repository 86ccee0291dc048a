import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createCertificate } from '@dymploy/testkit/certificates';
import { createRepository } from '@dymploy/testkit/git';
import { gitHttpHandler } from '@dymploy/testkit/git-http';
import { startProcess, until } from '@dymploy/testkit/process';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test } from 'vitest';
import { runGit } from '../src/git.ts';
import { findRemoteTip } from '../src/index.ts';
import { isolated, reaching } from '../src/isolation.ts';
import { copiesOf } from './copies.ts';
import { listen } from './server.ts';

test('https trusts the given authority, and no unknown one', async () => {
  const shop = createRepository();
  const commit = shop.push({ a: '1' });
  const tls = createCertificate();
  const { origin } = await listen(gitHttpHandler({ root: dirname(shop.bare) }), tls);
  const url = `${origin}/${basename(shop.bare)}`;
  expect((await copiesOf({ url, caFile: tls.caFile }).job(commit)).read('a')).toBe('1');
  await expect(findRemoteTip({ url }, 'refs/heads/main')).rejects.toThrow(/certificate/);
});

suiteNeeding([SSHD], 'over ssh', () => {
  test('uses the given key, and refuses an unknown host', async () => {
    const sshd = await startSshd();
    onTestFinished(sshd.stop);
    const shop = createRepository();
    const commit = shop.push({ a: '1' });
    const { port, key_file, known_hosts } = sshd.settings;
    const files = { key: readFileSync(key_file), hosts: readFileSync(known_hosts), none: '' };
    const folder = writeFiles(scratchFolder("it's 50% odd"), files, 0o600);
    const remote = (hosts) => ({
      url: `ssh://deploy@127.0.0.1:${port}${shop.bare}`,
      ssh: { keyFile: join(folder, 'key'), knownHosts: join(folder, hosts) },
    });
    expect((await copiesOf(remote('hosts')).job(commit)).read('a')).toBe('1');
    await expect(findRemoteTip(remote('none'), 'refs/heads/main')).rejects.toThrow(
      'Host key verification failed',
    );
  });
});

test('git ends at its time limit', async () => {
  const { origin } = await listen(() => {});
  const options = { ...reaching({ url: `${origin}/a.git` }, isolated()), limit: 100 };
  await expect(runGit(['ls-remote', 'origin'], options)).rejects.toThrow('did not finish within 100ms');
});

test('git ends when the process that started it is killed', async () => {
  const { origin, requests } = await listen(() => {});
  const module = JSON.stringify(join(import.meta.dirname, '../src/remote-refs.ts'));
  const script = `import(${module}).then((git) => git.listRemoteRefs({ url: '${origin}/a.git' }))`;
  const parent = startProcess(process.execPath, [
    '--conditions=dymploy-source',
    '--import=tsx',
    '-e',
    script,
  ]);
  const { socket } = await until('the request', () => requests[0]);
  await parent.stop('SIGKILL');
  expect(await until('the connection to close', () => socket.destroyed)).toBe(true);
});

test('a server that fails is asked once, and not again by ref', async () => {
  const { origin, requests } = await listen((_, response) => response.writeHead(500).end());
  await expect(copiesOf({ url: `${origin}/a.git` }).job('a'.repeat(40))).rejects.toThrow('500');
  expect(requests).toHaveLength(1);
});

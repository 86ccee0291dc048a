import { join } from 'node:path';
import { createRepository } from '@dymploy/testkit/git';
import { scratchFolder, secretFile } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test } from 'vitest';
import { createGitProvider } from '../src/index.ts';

const shop = { provider: 'git', owner: 'acme', repo: 'shop' };
const { signal } = new AbortController();
const tipAt = (settings) => createGitProvider('git', settings).findTip(shop, 'refs/heads/main', signal);

test('reads a repository in a folder', async () => {
  const root = scratchFolder('with space');
  const commit = createRepository(join(root, 'acme/shop.git')).push();
  expect(await tipAt({ url: `${root}/` })).toBe(commit);
});

test('takes a user name from the token file', async () => {
  const provider = createGitProvider('git', {
    url: 'https://git.example.test',
    token_file: secretFile('ci:a:b'),
  });
  expect((await provider.remote(shop, signal)).login).toEqual({ username: 'ci', password: 'a:b' });
});

suiteNeeding([SSHD], 'a git server over SSH', () => {
  test('is read with the key, and only if its host key is known', async () => {
    const sshd = await startSshd();
    onTestFinished(sshd.stop);
    const commit = createRepository(join(sshd.home, 'acme/shop.git')).push();
    const { port, key_file, known_hosts } = sshd.settings;
    const settings = { url: `ssh://deploy@127.0.0.1:${port}${sshd.home}`, key_file, known_hosts };
    expect(await tipAt(settings)).toBe(commit);
    const other = secretFile(`other.example.test ${sshd.hostKeys[0]}\n`);
    await expect(tipAt({ ...settings, known_hosts: other })).rejects.toThrow(/host key/i);
  });
});

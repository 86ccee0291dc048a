import { secretFile } from '@dymploy/testkit/scratch';
import { startSourcehut } from '@dymploy/testkit/sourcehut';
import { expect, onTestFinished, test } from 'vitest';
import { createSourcehutProvider } from '../src/index.ts';

const url = 'https://git.example.test';

test('needs the secret as well as the signature, which any user can get', async () => {
  const sourcehut = await startSourcehut();
  onTestFinished(sourcehut.stop);
  const { hook } = createSourcehutProvider('sourcehut', sourcehut.settings);
  const { headers, body, search } = sourcehut.sign('GIT_POST_RECEIVE', {});
  const request = { headers, body: Buffer.from(body), query: new URLSearchParams(search) };
  expect(hook.authenticate(request)).toBe(true);
  expect(hook.authenticate({ ...request, query: new URLSearchParams() })).toBe(false);
  expect(hook.authenticate({ ...request, headers: { ...headers, 'x-payload-nonce': 'other' } })).toBe(false);
});

test('asks a server of your own for its key', () => {
  const secret_file = secretFile('secret');
  for (const public_key of [undefined, 'AAAA']) {
    expect(() => createSourcehutProvider('hut', { url, secret_file, public_key })).toThrow(/hut\.public_key/);
  }
});

test('clones over SSH once it has a key', async () => {
  const key_file = secretFile('-----BEGIN OPENSSH PRIVATE KEY-----');
  const known_hosts = secretFile('git.example.test ssh-ed25519 AAAA');
  const provider = createSourcehutProvider('hut', { url, key_file, known_hosts });
  expect(await provider.remote({ provider: 'hut', owner: '~acme', repo: 'shop' })).toEqual({
    url: 'ssh://git@git.example.test/~acme/shop',
    ssh: { keyFile: key_file, knownHosts: known_hosts },
  });
});

import fs from 'node:fs';
import { join } from 'node:path';
import { emptyFolder } from '@dymploy/core';
import { createRepository, git } from '@dymploy/testkit/git';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import { submoduleRemote } from '../src/submodule-remote.ts';
import { copiesOf, fromFork } from './copies.ts';
import { listen, login, privateServer } from './server.ts';

const submodules = true;

function pushWithSubmodule(repository, url, commit, text = '[submodule "x"]\npath = vendor/lib\nurl = ') {
  fs.mkdirSync(join(repository.work, 'vendor/lib'), { recursive: true });
  repository.git('update-index', '--add', '--cacheinfo', `160000,${commit},vendor/lib`);
  return repository.push({ '.gitmodules': `${text}${url}\n`, own: 'own' });
}

test('checks out nested submodules by relative and git@ addresses, and cleans them', async () => {
  const server = await privateServer();
  const [shop, lib, inner] = ['acme/shop', 'acme/lib', 'other/inner'].map(server.repository);
  const libCommit = pushWithSubmodule(lib, 'git@127.0.0.1:other/inner.git', inner.push({ deep: 'deep' }));
  lib.push({ own: 'later' });
  const commit = pushWithSubmodule(
    shop,
    '../lib.git',
    libCommit,
    '\ufeff[submodule "x"]\r\npath = vendor/lib\r\nurl = ',
  );
  const { job } = copiesOf(shop.remote);

  const copy = await job(commit, { submodules, depth: 1 });
  expect(copy.read('vendor/lib/vendor/lib/deep')).toBe('deep');
  expect(git(copy.at('vendor/lib'), 'rev-parse', 'HEAD')).toBe(libCommit);
  expect(git(copy.folder, 'status', '--porcelain')).toBe('');

  const outside = scratchFolder('outside');
  fs.writeFileSync(copy.at('vendor/lib/.git'), `gitdir: ${outside}`);
  fs.writeFileSync(copy.at('vendor/lib/own'), 'bad');
  fs.writeFileSync(copy.at('vendor/lib/left'), '');
  fs.rmSync(copy.at('vendor/lib/vendor/lib'), { recursive: true });
  fs.symlinkSync(outside, copy.at('vendor/lib/vendor/lib'));
  await job(commit, { submodules });
  expect(git(copy.folder, 'status', '--porcelain')).toBe('');
  expect([copy.read('vendor/lib/own'), copy.read('vendor/lib/vendor/lib/deep')]).toEqual(['own', 'deep']);
  expect(fs.readdirSync(outside)).toEqual([]);

  await emptyFolder(copy.folder, '.git');
  await job(commit, { submodules });
  expect([copy.read('own'), copy.read('vendor/lib/vendor/lib/deep')]).toEqual(['own', 'deep']);

  expect([copy.unfetched, (await job(commit)).unfetched]).toEqual([[], ['vendor/lib']]);
  expect(fs.readdirSync(copy.at('vendor/lib'))).toEqual([]);
  expect(fs.readdirSync(copy.at('.git/modules'))).toEqual([]);

  await expect(job(commit, { submodules, revision: fromFork })).rejects.toThrow(
    /submodule "vendor\/lib".*Username/,
  );
});

test('a local repository may use its neighbours, and nothing else on the disk', async () => {
  const root = scratchFolder();
  const [shop, lib] = ['acme/shop.git', 'other/lib.git'].map((name) => createRepository(join(root, name)));
  const { job } = copiesOf({ url: shop.bare });
  const copy = await job(pushWithSubmodule(shop, '../../other/lib.git', lib.push({ a: '1' })), {
    submodules,
  });
  expect(copy.read('vendor/lib/a')).toBe('1');

  const secret = createRepository();
  await expect(job(pushWithSubmodule(shop, secret.bare, secret.push()), { submodules })).rejects.toThrow(
    'local path',
  );
});

test('a remote repository reaches no local path and no other local service', async () => {
  const shop = (await privateServer()).repository('acme/shop');
  const secret = createRepository();
  const other = await listen((_request, response) => response.end());
  const { port } = new URL(other.origin);
  const { job } = copiesOf(shop.remote);
  for (const [url, reason] of [
    [secret.bare, 'local path'],
    [`file://${secret.bare}`, 'must be https'],
    ['ext::true', 'must be https'],
    [`${other.origin}/a.git`, 'nor a public one'],
    [`https://localhost:${port}/a.git`, 'nor a public one'],
    [`https://[::ffff:127.0.0.1]:${port}/a.git`, 'nor a public one'],
    [`https://2130706433:${port}/a.git`, 'nor a public one'],
  ]) {
    await expect(job(pushWithSubmodule(shop, url, secret.push()), { submodules })).rejects.toThrow(reason);
  }
  expect(other.requests).toEqual([]);
});

test('an address without .git is tried with it when the server redirects', async () => {
  const server = await privateServer(
    ({ url }, response) => url.startsWith('/acme/lib/') && !!response.writeHead(301, { location: '/' }).end(),
  );
  const [shop, lib] = ['acme/shop', 'acme/lib'].map(server.repository);
  const commit = pushWithSubmodule(shop, '../lib', lib.push({ a: '1' }));
  expect((await copiesOf(shop.remote).job(commit, { submodules })).read('vendor/lib/a')).toBe('1');
});

// These only work out an address; nothing is contacted.
test.each([
  ['https://git.test/a/b.git', '../../../../c/d.git', { url: 'https://git.test/c/d.git', login }],
  ['https://git.test/a/b.git', 'ssh://git@GIT.test:2222/c/d.git', { url: 'https://git.test/c/d.git', login }],
  ['ssh://git@git.test:2222/a/b.git', 'https://git.test/c/d', { url: 'ssh://git@git.test:2222/c/d', login }],
  ['git@git.test:a/b.git', '../d.git', { url: 'git@git.test:a/d.git', login }],
  ['https://git.test/a/b.git', 'git@203.0.113.9:c/d.git', { url: 'https://203.0.113.9/c/d.git', pin: '' }],
])('from %s, %s is mapped', async (url, submodule, expected) => {
  expect(await submoduleRemote(submodule, { top: { url, login }, parent: url, fork: false })).toEqual(
    expected,
  );
});

test('refuses submodules that nest too deep', async () => {
  const shop = createRepository();
  let commit = shop.push();
  for (let level = 0; level < 9; level++) commit = pushWithSubmodule(shop, './', commit);
  await expect(copiesOf({ url: shop.bare }).job(commit, { submodules })).rejects.toThrow(
    'nested over 8 deep',
  );
});

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { createRepository, git } from '@dymploy/testkit/git';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import { isTag, snapshotWorkTree } from '../src/index.ts';

const find = (cwd, expression) =>
  execFileSync('sh', ['-c', `find . ${expression} | sort`], { cwd, encoding: 'utf8' });

test('a clean tree runs as HEAD, with a history of its own', async () => {
  const shop = createRepository();
  shop.commit({ 'src/a': '0' });
  const commit = shop.push({ 'src/a': '1' });
  shop.git('remote', 'set-head', 'origin', 'main');
  shop.git('remote', 'set-url', 'origin', 'https://me:token@git.test/acme/shop.git');
  const snapshot = await snapshotWorkTree(join(shop.work, 'src'), scratchFolder());
  fs.rmSync(shop.work, { recursive: true });

  expect(snapshot).toMatchObject({
    commit,
    dirty: false,
    branch: 'main',
    originUrl: 'https://git.test/acme/shop.git',
  });
  expect(await snapshot.defaultBranch()).toBe('refs/heads/main');
  expect(git(snapshot.folder, 'show', 'HEAD~:src/a')).toBe('0');
  expect(git(snapshot.folder, 'status', '--porcelain')).toBe('');
});

test('uncommitted work becomes a temporary commit, and the repository is untouched', async () => {
  const shop = createRepository();
  const head = shop.commit({ '.gitignore': 'secret', changed: '1', deleted: '', 'moved/x': '', same: '' });
  const outside = writeFiles(scratchFolder(), { x: 'outside' });
  writeFiles(shop.work, { changed: '2', staged: '', 'new/é': '', secret: '' });
  shop.git('add', 'staged');
  for (const name of ['deleted', 'moved']) fs.rmSync(join(shop.work, name), { recursive: true });
  fs.symlinkSync(outside, join(shop.work, 'moved'));
  const state = () => find(shop.work, "-type f -printf '%p %s %C@\\n'");
  const before = state();

  const { folder, commit, dirty, changedSince } = await snapshotWorkTree(
    shop.work,
    join(scratchFolder(), 'copy'),
  );
  expect(state()).toBe(before);
  expect(dirty).toBe(true);
  expect(git(folder, 'rev-list', 'HEAD')).toBe(`${commit}\n${head}`);
  expect(git(folder, 'status', '--porcelain', '--ignored')).toBe('');
  expect(fs.readdirSync(folder)).toEqual(['.git', '.gitignore', 'changed', 'moved', 'new', 'same', 'staged']);
  expect(fs.readlinkSync(join(folder, 'moved'))).toBe(outside);
  expect((await changedSince(head)).sort()).toEqual([
    'changed',
    'deleted',
    'moved',
    'moved/x',
    'new/é',
    'staged',
  ]);
});

test('copies submodules as they are on disk, from a shallow clone too', async () => {
  const [shop, lib] = [createRepository(), createRepository()];
  lib.push({ a: '1' });
  shop.commit();
  shop.git('-c', 'protocol.file.allow=always', 'submodule', 'add', lib.bare, 'lib');
  shop.push();
  const clone = scratchFolder();
  git(
    clone,
    '-c',
    'protocol.file.allow=always',
    'clone',
    '--depth=1',
    '--recursive',
    `file://${shop.bare}`,
    '.',
  );
  git(clone, 'checkout', '--detach');
  writeFiles(clone, { 'lib/a': 'edited' });

  const { folder, dirty, branch } = await snapshotWorkTree(clone, scratchFolder());
  expect([dirty, branch]).toEqual([true, undefined]);
  expect(fs.readFileSync(join(folder, 'lib/a'), 'utf8')).toBe('edited');
  expect(fs.readdirSync(join(folder, 'lib'))).toEqual(['a']);
  expect(git(folder, 'rev-list', '--count', 'HEAD')).toBe('2');
});

test('refuses what is no repository with a commit, and a destination that holds files', async () => {
  const shop = createRepository();
  for (const directory of [shop.work, scratchFolder(), '/no/such/folder']) {
    await expect(snapshotWorkTree(directory, scratchFolder())).rejects.toThrow('not in a git repository');
  }
  shop.commit({ a: '' });
  await expect(snapshotWorkTree(shop.work, shop.work)).rejects.toThrow('is not empty');
});

test('tells tags from branches', async () => {
  const shop = createRepository();
  shop.commit();
  shop.git('tag', 'v1');
  expect(await Promise.all(['v1', 'main', 'v1^0'].map((name) => isTag(shop.work, name)))).toEqual([
    true,
    false,
    false,
  ]);
});

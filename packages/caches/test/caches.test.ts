import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isValidRef } from '@dymploy/core';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createCaches } from '../src/index.ts';
import { scopeFolder, scopeInFolder, scopeOfRef } from '../src/scope.ts';

const repository = 'git/acme/shop';
const unbounded = { keepDays: 0, maxBytes: 0 };

function setUp(root = scratchFolder('cache')) {
  const caches = createCaches(root);
  const log = [];
  const defaultBranch = vi.fn(async () => 'refs/heads/main');
  async function open(ref = 'main', { key = '', pullRequest = undefined, ...more } = {}) {
    const fullRef = ref.startsWith('refs/') ? ref : `refs/heads/${ref}`;
    const lease = await caches.acquire({
      revision: {
        provider: 'git',
        owner: 'Acme',
        repo: 'shop',
        ref: fullRef,
        commit: 'a'.repeat(40),
        pullRequest,
      },
      scope: 'branch',
      wanted: [{ name: 'npm', key }],
      usesSecrets: false,
      defaultBranch,
      log: (text) => log.push(text),
      ...more,
    });
    return { ...lease, folder: lease.folders.get('npm') };
  }
  /** Writes these files into the cache, and returns the names that it found there. */
  async function build(ref = 'main', files = {}, more = {}) {
    const { folder, release } = await open(ref, more);
    const found = fs.readdirSync(folder);
    writeFiles(folder, files);
    await release();
    return found;
  }
  return { root, caches, log, defaultBranch, open, build };
}

const pull = (fork) => ({ pullRequest: { number: 7, base: 'main', fork } });

test('keeps content between builds until the key changes', async () => {
  const { build, defaultBranch } = setUp();
  await build('main', { a: '' });
  expect(await build()).toEqual(['a']);
  expect(defaultBranch).toHaveBeenCalledTimes(1);
  expect(await build('main', { b: '' }, { key: 'v2' })).toEqual([]);
  expect(await build()).toEqual([]);
});

test("a branch or tag starts from the default branch's cache, and never writes it", async () => {
  const { build } = setUp();
  await build('main', { a: '' });
  expect(await build('a/b', { planted: '' })).toEqual(['a']);
  expect(await build('a-b')).toEqual(['a']);
  expect(await build('other-key', {}, { key: 'v2' })).toEqual([]);
  expect(await build('refs/tags/v1', { tagged: '' })).toEqual(['a']);
  expect(await build('refs/tags/v2')).toEqual(['a', 'tagged']);
  expect(await build()).toEqual(['a']);
});

test('a copy keeps times and links, and shares no inode', async () => {
  const { open } = setUp();
  const main = await open();
  writeFiles(main.folder, { a: 'a' });
  fs.utimesSync(join(main.folder, 'a'), 1000, 1000);
  const outside = scratchFolder('outside');
  fs.symlinkSync(outside, join(main.folder, 'link'));
  await main.release();
  const { folder, scope } = await open('feature');
  expect(fs.statSync(join(folder, 'a'))).toMatchObject({ nlink: 1, mtimeMs: 1_000_000 });
  expect(fs.readlinkSync(join(folder, 'link'))).toBe(outside);
  expect([main.scope, scope]).toEqual([`${repository}/@branch-main`, `${repository}/@branch-feature`]);
});

test('a copy that fails half way is not used', async () => {
  const { build, log } = setUp();
  await build('main', { a: '' });
  const cp = '#!/bin/sh\nmkdir "$3"; touch "$3/half"; echo disk full >&2; exit 1\n';
  vi.stubEnv('PATH', `${writeFiles(scratchFolder(), { cp }, 0o755)}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await build('feature')).toEqual([]);
  expect(log.at(-1)).toContain('disk full');
});

test('what a job with build secrets used seeds nothing, also after a crash', async () => {
  const before = setUp();
  await before.build('main', { a: '' });
  await before.open('main', { usesSecrets: true });

  const { build, caches } = setUp(before.root);
  expect(await build()).toEqual(['a']);
  expect(await build('feature')).toEqual([]);
  expect(await caches.list()).toMatchObject([{ in_use: false }, { in_use: false }]);
  await caches.invalidate({ repository, all: true });
  await build('main', { clean: '' });
  expect(await build('later')).toEqual(['clean']);
});

test.each(['branch', 'repository'])('with scope %s, a pull request writes only its own', async (scope) => {
  const { build } = setUp();
  await build('main', { a: '' }, { scope });
  expect(await build('refs/pull/7/head', { b: '' }, { scope, ...pull(false) })).toEqual(['a']);
  expect(await build('refs/pull/7/head', {}, { scope, ...pull(false) })).toEqual(['a', 'b']);
  expect(await build('main', {}, { scope })).toEqual(['a']);
});

test("a fork's job starts empty and leaves nothing", async () => {
  const { build, caches } = setUp();
  await build('main', { a: '' });
  expect(await build('refs/pull/7/head', { b: '' }, pull(true))).toEqual([]);
  expect(await build('refs/pull/7/head', { b: '' }, pull(true))).toEqual([]);
  expect(await caches.list()).toMatchObject([{ scope: '@branch-main' }]);
});

test('a damaged pointer, or a link in place of the folder, gives a new cache', async () => {
  const { open, build } = setUp();
  const outside = writeFiles(scratchFolder('outside'), { secret: '' });
  const { folder, release } = await open();
  await release();
  fs.rmdirSync(folder);
  fs.symlinkSync(outside, folder);
  expect(await build('feature')).toEqual([]);
  expect(await build('main', { a: '' })).toEqual([]);
  fs.writeFileSync(join(dirname(folder), 'current.json'), '{"generation":"../.."}');
  expect(await build()).toEqual([]);
});

test('lists by filter, where the scope "repository" also names the default branch', async () => {
  const { build, open, caches } = setUp();
  await build('main', { 'd/a': '12345' }, { key: 'v1' });
  await open('é/x');
  const main = {
    repository,
    name: 'npm',
    scope: '@branch-main',
    generation: expect.stringMatching(/^[0-9a-f]{32}$/),
    key: 'v1',
    bytes: 5,
    last_used: expect.stringMatching(/Z$/),
    in_use: false,
    retired: false,
  };
  expect(await caches.list()).toEqual([
    main,
    expect.objectContaining({ scope: '@branch-é/x', in_use: true }),
  ]);
  expect(await caches.list({ repository: 'git/ACME/shop', name: 'npm', scope: 'repository' })).toEqual([
    main,
  ]);
  expect(await caches.list({ name: 'other' })).toEqual([]);
  for (const filter of [{ repository: '../..' }, { name: '../x' }, { scope: 'main' }]) {
    await expect(caches.list(filter)).rejects.toMatchObject({ code: 'invalid' });
  }
});

test('invalidation empties caches, and a running build keeps its own', async () => {
  const { build, open, caches } = setUp();
  await build('main', { a: '12345' });
  const running = await open('feature');
  expect(await caches.invalidate({ repository, name: 'npm' })).toEqual({ invalidated: 2, freed_bytes: 5 });
  expect(await caches.prune(unbounded)).toBe(0);
  expect(fs.readdirSync(running.folder)).toEqual(['a']);
  expect(await build('feature')).toEqual([]);
  await running.release();
  expect(await caches.prune(unbounded)).toBe(1);
  expect(fs.existsSync(running.folder)).toBe(false);

  for (const selection of [
    {},
    { name: 'npm', all: true },
    { name: 'none' },
    { all: true, scope: 'main' },
    { all: true, scope: '@tags' },
  ]) {
    await expect(caches.invalidate({ repository, ...selection })).rejects.toMatchObject({
      code: 'unprocessable',
    });
  }
});

test('prunes what is too old or too large, unless in use', async () => {
  const { build, open, caches, root } = setUp();
  await build('large', { 'ro/a': 'x'.repeat(101) });
  await build('small', { a: 'x'.repeat(100) });
  const [old, held] = [await open('old'), await open('held')];
  writeFiles(old.folder, { 'ro/a': '' });
  fs.chmodSync(join(old.folder, 'ro'), 0o555);
  await old.release();
  for (const { folder } of [old, held]) fs.utimesSync(join(folder, '../current.json'), 1, 1);

  expect(await caches.prune(unbounded)).toBe(0);
  expect(await caches.prune({ keepDays: 30, maxBytes: 100 })).toBe(2);
  expect(fs.readdirSync(join(root, repository))).toEqual(['@branch-held', '@branch-small', 'default-scope']);
});

test('a cache is kept for the ten scopes that used it last', async () => {
  const { open, caches } = setUp();
  for (let age = 0; age < 12; age++) {
    const { folder, release } = await open(`age-${age}`);
    await release();
    fs.utimesSync(join(folder, '../current.json'), 100 - age, 100 - age);
  }
  expect(await caches.prune(unbounded)).toBe(0);
  expect(await caches.prune({ keepDays: 0, maxBytes: 100 })).toBe(2);
  expect((await caches.list({})).map(({ scope }) => scope)).toEqual(
    [...'0123456789'].map((age) => `@branch-age-${age}`),
  );
});

test('distinct branches get distinct folders that a disk can hold', () => {
  const unit = fc.constantFrom(...'a-/%.@😀', '%2F', 'x'.repeat(90), '😀'.repeat(9));
  const ref = fc
    .string({ unit, minLength: 1 })
    .map((name) => `refs/heads/${name}`)
    .filter(isValidRef);
  const property = fc.property(ref, ref, (first, tail) => {
    const [a, b] = [first, first + tail].map((name) => scopeFolder(scopeOfRef(name)));
    expect(a).not.toBe(b);
    expect(a).toMatch(/^[^/]{1,255}$/);
    expect(scopeInFolder(a)).toBe(scopeOfRef(first));
  });
  fc.assert(property, { seed: 7 });
});

import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, inflateRawSync } from 'node:zlib';
import { GIB, MIB } from '@dymploy/core';
import { fromDebian, isRoot } from '@dymploy/testkit/requirement';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { PackError, packArtifact } from '../src/index.ts';
import { mtime, names, pack, revision, tree, unpack } from './packing.ts';

test('puts each path at the root, in order, and records the archive', async () => {
  const root = tree({
    'a/rel/shop/b': '',
    'a/rel/shop/B/c': 'c',
    'a/rel/shop/b.txt': 'b',
    'out/b.pdf': 'pdf',
  });
  fs.mkdirSync(join(root, 'a/rel/shop/empty'));
  const log = vi.fn();
  const artifact = await pack(root, ['./out/b.pdf', 'a/rel/shop/'], { log });

  expect(names(artifact)).toEqual([
    'b.pdf',
    'shop/',
    'shop/B/',
    'shop/B/c',
    'shop/b',
    'shop/b.txt',
    'shop/empty/',
  ]);
  const bytes = fs.readFileSync(artifact.path);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const folder = dirname(artifact.path);
  expect(artifact.record).toEqual({
    ...revision,
    name: 'shop',
    file: 'shop.tar.gz',
    sha256,
    size: bytes.length,
    entries: 7,
    files: 4,
    job: 'job-1',
    created_at: expect.stringMatching(/Z$/),
  });
  expect(JSON.parse(fs.readFileSync(join(folder, 'artifact.json'), 'utf8'))).toEqual(artifact.record);
  expect(fs.readdirSync(folder)).toEqual(['artifact.json', 'shop.tar.gz']);
  expect([folder, artifact.path].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(log).toHaveBeenCalledWith(expect.stringContaining(sha256));
});

test.each([
  ['keys/', ['site/', 'site/js/', 'site/js/keys']],
  ['site/keys/', ['keys/', 'keys/a', 'site/', 'site/js/', 'site/js/keys']],
  ['./keys', ['site/', 'site/js/', 'site/js/keys', 'site/keys/', 'site/keys/b']],
  ['/site', ['keys/', 'keys/a']],
])('takes the exclusion %s as it is meant', async (pattern, left) => {
  const root = tree({ 'keys/a': '', 'site/keys/b': '', 'site/js/keys': '' });
  expect(names(await pack(root, ['*'], { exclude: [pattern] }))).toEqual(left);
});

test('expands patterns, applies exclusions and never packs .git', async () => {
  const root = tree({
    '.git/config': '',
    '.env': '',
    'site/.git': '',
    'site/a.map': '',
    'site/js/a.js': '',
    'site/tmp/x': '',
    'tmp/y': '',
  });
  expect(names(await pack(root, ['*'], { exclude: ['*.map', 'site/tmp'] }))).toEqual([
    '.env',
    'site/',
    'site/js/',
    'site/js/a.js',
    'tmp/',
    'tmp/y',
  ]);
  expect(names(await pack(root, ['*/*/?', 's*/js']))).toEqual(['x', 'js/', 'js/a.js']);
});

test('an unmatched pattern is logged and gives an empty archive', async () => {
  const log = vi.fn();
  const artifact = await pack(tree(), ['dist/*'], { log });
  expect(names(artifact)).toEqual([]);
  expect(artifact.record.files).toBe(0);
  expect(log).toHaveBeenCalledWith('artifact pattern "dist/*" matches nothing');
});

test('keeps links, modes and the given time, and stores hard links as files', async () => {
  const root = tree(
    { 'app/tool': '#!/bin/sh', 'lib/x': 'x' },
    { 'app/.bin/tool': '../tool', 'app/lib': '../lib', now: 'app' },
  );
  fs.chmodSync(join(root, 'app/tool'), 0o4755);
  for (let index = 0; index < 15; index++) fs.linkSync(join(root, 'lib/x'), join(root, `lib/x${index}`));
  const out = unpack(await pack(root, ['*']));

  expect(fs.readlinkSync(join(out, 'app/.bin/tool'))).toBe('../tool');
  expect(fs.statSync(join(out, 'now/.bin/tool'))).toMatchObject({ mode: 0o100755, mtimeMs: mtime * 1000 });
  expect(fs.statSync(join(out, 'app/lib/x14'))).toMatchObject({ nlink: 1, size: 1 });
});

test('gives the same bytes for any file times and thread count, as one gzip member', async () => {
  const text = Buffer.from(randomBytes(MIB).toString('hex'));
  const repeating = Buffer.alloc(2 * MIB, randomBytes(20_000));
  const files = { 'd/noise': randomBytes(3 * MIB + 1), 'd/repeating': repeating, 'd/text': text };
  const first = await pack(tree(files), ['d']);

  const root = tree(files);
  fs.utimesSync(join(root, 'd/text'), 1, 1);
  vi.stubEnv('UV_THREADPOOL_SIZE', '1').resetModules();
  const second = await (await import('./packing.ts')).pack(root, ['d']);
  vi.unstubAllEnvs();

  expect(second.record.sha256).toBe(first.record.sha256);
  expect(first.record.size).toBeLessThan(4.5 * MIB);
  const bytes = fs.readFileSync(first.path);
  expect(inflateRawSync(bytes.subarray(10)).equals(gunzipSync(bytes))).toBe(true);
  execFileSync('diff', ['-r', root, unpack(first)]);
});

suiteNeeding([fromDebian(['busybox'], ['busybox'])], 'unusual names', () => {
  test.each([[['tar']], [['busybox', 'tar']]])('%j unpacks them', async (tar) => {
    const long = `${'folder-é/'.repeat(30)}${'n'.repeat(200)}`;
    const lengths = [96, 97, 98, 99, 100].map((length) => [`d/${'x'.repeat(length)}`, 'edge']);
    const root = tree(
      { [`d/${long}`]: 'long', 'd/日本 語\n.txt': 'text', ...Object.fromEntries(lengths) },
      { 'd/link': long },
    );
    const raw = (name) => Buffer.concat([Buffer.from(`${root}/d/`), Buffer.from(name, 'latin1')]);
    fs.writeFileSync(raw('caf\xe9'), 'short');
    fs.writeFileSync(raw('\xff'.repeat(150)), 'long');
    fs.symlinkSync(Buffer.alloc(150, 0xff), raw('to-\xff'));
    const differences = execFileSync('diff', [
      '-r',
      '--no-dereference',
      root,
      unpack(await pack(root, ['d']), tar),
    ]);
    expect(differences).toHaveLength(0);
  });
});

const outside = tree({ secret: 'secret' });

test.each([
  ['does not exist', {}, {}, ['dist']],
  ['whole repository', { a: '' }, {}, ['./']],
  ['leaves the repository', {}, {}, ['../x']],
  ['never packed', { '.git/config': '' }, {}, ['.git/config']],
  ['leaves the build', { '.git/config': '' }, { d: '.git' }, ['d/config']],
  ['leaves the build', {}, { d: outside }, ['d/secret']],
  ['leaves the build', {}, { d: outside }, ['*/*']],
  ['would both be "x"', { 'a/x': '', 'b/x': '' }, {}, ['*/x']],
  ['leads out', {}, { 'd/l': '/etc' }, ['d']],
  ['leads out', {}, { 'd/l': '../..' }, ['d']],
  ['leads out', {}, { 'd/up': '..', 'd/l': 'up/..' }, ['d']],
  ['circle', {}, { 'd/a': 'b', 'd/b': 'a' }, ['d']],
  ['not a valid pattern', {}, {}, ['[a']],
  ['not a valid pattern', { a: '' }, {}, ['a'], ['[a']],
  ['nothing to pack', { a: '' }, {}, ['a'], ['a']],
])('refuses with "%s": %j %j %j', async (message, files, links, paths, exclude = []) => {
  const error = await pack(tree(files, links), paths, { exclude }).catch((error) => error);
  expect(error).toBeInstanceOf(PackError);
  expect(error.message).toContain(message);
});

test('refuses a pipe, and over 4 GiB before reading any of it', async () => {
  const root = tree({ huge: '' });
  execFileSync('mkfifo', [join(root, 'pipe')]);
  fs.truncateSync(join(root, 'huge'), 4 * GIB + 1);
  const onProgress = vi.fn();
  await expect(pack(root, ['pipe'])).rejects.toThrow('"pipe" is a device, socket or pipe');
  await expect(pack(root, ['huge'], { onProgress })).rejects.toThrow('passes 4 GiB');
  expect(onProgress).not.toHaveBeenCalled();
});

test('names a file that it may not read', async () => {
  const root = tree({ 'd/locked': 'x' });
  fs.chmodSync(join(root, 'd/locked'), 0);
  const [out, user] = [scratchFolder(), process.geteuid()];
  for (const folder of [root, out]) fs.chmodSync(folder, 0o777);
  // Root may read anything.
  if (isRoot) process.seteuid(65534);
  const packing = packArtifact({
    root,
    name: 'd',
    paths: ['d'],
    folder: join(out, 'job'),
    revision,
    jobId: 'job',
    mtime,
    log() {},
  });
  await expect(packing.finally(() => process.seteuid(user))).rejects.toThrow('"d/locked" is not readable');
});

test('a stop leaves nothing', async () => {
  const controller = new AbortController();
  const parent = scratchFolder();
  const packing = pack(tree({ big: Buffer.alloc(8 * MIB) }), ['big'], {
    folder: join(parent, 'job'),
    signal: controller.signal,
    onProgress: () => controller.abort(new Error('stopped')),
  });
  await expect(packing).rejects.toThrow('stopped');
  expect(fs.readdirSync(parent)).toEqual([]);
});

test('links are accepted only when the system resolves them inside the archive', async () => {
  const target = fc.array(fc.constantFrom('..', '..', '.', 'a', 'b', 'p', 'q'), {
    minLength: 1,
    maxLength: 3,
  });
  const links = fc.dictionary(
    fc.constantFrom('p', 'a/p', 'a/q', 'a/b/p'),
    target.map((parts) => parts.join('/')),
  );
  let accepted = 0;
  const property = fc.asyncProperty(links, async (links) => {
    const root = tree({ 'a/b/file': '' }, links);
    const artifact = await pack(root, ['*']).catch((error) => void expect(error).toBeInstanceOf(PackError));
    const paths = Object.keys(links).map((name) => join(root, name));
    for (const path of artifact ? paths.filter(fs.existsSync) : []) {
      expect(`${fs.realpathSync.native(path)}/`).toContain(`${root}/`);
      accepted++;
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
  expect(accepted).toBeGreaterThan(10);
});

test('refuses a submodule that was not fetched, unless it is left out or the build filled it', async () => {
  const root = tree({ 'site/index.html': '' });
  fs.mkdirSync(join(root, 'site/thème'));
  const unfetched = ['site/thème'];
  for (const path of ['*', 'site/*', './site/thème/', 'site/thème/*', 'site/thème/css/*']) {
    await expect(pack(root, [path], { unfetched })).rejects.toThrow('"site/thème" would be shipped empty');
  }
  expect(names(await pack(root, ['site'], { unfetched, exclude: ['thème'] }))).toEqual([
    'site/',
    'site/index.html',
  ]);
  expect(names(await pack(root, ['site'], { unfetched, exclude: ['site/thème/*'] }))).toHaveLength(3);
  await expect(pack(root, ['site'], { unfetched, exclude: ['site/thème/*/'] })).rejects.toThrow(
    'shipped empty',
  );
  fs.writeFileSync(join(root, 'site/thème/made'), '');
  expect(names(await pack(root, ['site', 'site/thème/*.css'], { unfetched }))).toHaveLength(4);
});

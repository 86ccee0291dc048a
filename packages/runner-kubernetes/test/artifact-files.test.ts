import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { packArtifact } from '@dymploy/artifact';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import fc from 'fast-check';
import { pack } from 'tar-stream';
import { expect, test } from 'vitest';
import { clearSelected, packingScript } from '../src/selection.ts';
import { unpack } from '../src/unpack.ts';

function archiveOf(entries) {
  const tar = pack();
  for (const { content = '', ...header } of entries) tar.entry(header, content);
  tar.finalize();
  return buffer(tar);
}

/** A workspace whose checkout has a link to the folder beside it. */
function scene() {
  const root = writeFiles(scratchFolder(), { 'outside/file': 'theirs', 'work/.git/config': 'ours' });
  const work = join(root, 'work');
  symlinkSync('../outside', join(work, 'checked-out'));
  const rest = () => ({
    names: [readdirSync(root), readdirSync(join(root, 'outside')), readdirSync(join(work, '.git'))],
    files: ['outside/file', 'work/.git/config'].map((path) => readFileSync(join(root, path), 'utf8')),
    stats: ['outside', 'outside/file', 'work/.git', 'work/.git/config']
      .map((path) => statSync(join(root, path)))
      .map(({ mode, nlink }) => [mode, nlink]),
  });
  const receive = async (entries, limits) => unpack(Readable.from([await archiveOf(entries)]), work, limits);
  return { work, rest, receive };
}

test('no archive changes anything outside the workspace or in .git', async () => {
  const name = fc
    .array(
      fc.constantFrom('a', 'a', 'a', 'file', 'file', 'checked-out', '.', '..', '.git', 'config', 'outside'),
      { minLength: 1, maxLength: 3 },
    )
    .map((segments) => segments.join('/'));
  const linkname = fc.constantFrom(
    '../outside',
    '../outside/file',
    '.git',
    '.git/config',
    'checked-out/file',
    'a',
    '.',
  );
  const entry = fc.record({
    name,
    linkname,
    type: fc.constantFrom('file', 'directory', 'symlink', 'link', 'fifo'),
    mode: fc.constant(0o777),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(entry, { maxLength: 4 }), async (entries) => {
      const { rest, receive } = scene();
      const before = rest();
      await receive(entries).catch((error) => expect(error.exitCode).toBe(3));
      expect(rest()).toEqual(before);
    }),
    { seed: 8, numRuns: 400 },
  );
});

test.each([
  ['an absolute name', [{ name: '/file' }], /not inside the working copy/],
  [
    'a way through its own link',
    [{ name: 'a', type: 'symlink', linkname: '../outside' }, { name: 'a/file' }],
    /gone through/,
  ],
  [
    'a hard link to a file that it did not bring',
    [{ name: 'a', type: 'link', linkname: '.git/config' }],
    /hard link/,
  ],
  [
    'too many bytes',
    [
      { name: 'a', content: 'x'.repeat(60) },
      { name: 'b', content: 'x'.repeat(60) },
    ],
    /over 100 B/,
  ],
  ['too many entries', [{ name: 'a/b/c/d/e/f/g/h' }], /over 5 entries/],
])('refuses %s', async (_, entries, message) => {
  await expect(scene().receive(entries, { bytes: 100, entries: 5 })).rejects.toThrow(message);
});

test('keeps the nine permission bits alone, and fails on an archive that is cut off', async () => {
  const { work, receive } = scene();
  await receive([{ name: 'tool', mode: 0o6751 }]);
  expect(statSync(join(work, 'tool')).mode & 0o7777).toBe(0o751);

  const half = (await archiveOf([{ name: 'large', content: 'x'.repeat(9000) }])).subarray(0, 2000);
  await expect(unpack(Readable.from([half]), work)).rejects.toThrow("cannot take the artifact's files");
  const broken = new PassThrough();
  broken.write(half);
  setTimeout(() => broken.destroy(), 20);
  await expect(unpack(broken, work)).rejects.toThrow("cannot take the artifact's files");
});

test('what comes back packs to the same bytes as the folder that the steps left', async () => {
  const names = ['a', 'é', '.dot', '-v', "it's $(x)", 'two\nlines', '*'];
  const tree = Object.fromEntries(
    names.flatMap((name) => [
      [`${name}/in ${name}`, name],
      [`${name}/deep/é${name}`, name],
    ]),
  );
  const checkout = writeFiles(scratchFolder(), { ...tree, 'a/removed': '', 'was-folder/file': '' });
  const built = writeFiles(scratchFolder(), { ...tree, 'a/in a': 'changed', 'é/added': '' });
  symlinkSync('a', join(built, 'was-folder'));
  const segment = fc.constantFrom(
    ...names.slice(0, 5),
    '*',
    '*',
    '?',
    '[^a]',
    '\\*',
    'in *',
    '??',
    'deep',
    '*-*',
    '.',
  );
  const path = fc.array(segment, { minLength: 1, maxLength: 3 }).map((segments) => segments.join('/'));
  const revision = {
    provider: 'git',
    owner: 'acme',
    repo: 'shop',
    commit: 'a'.repeat(40),
    ref: 'refs/heads/main',
  };
  const packed = (root, paths) =>
    packArtifact({
      root,
      paths,
      name: 'a',
      folder: scratchFolder(),
      revision,
      jobId: '1',
      mtime: 1,
      log() {},
    }).then(
      ({ path }) => readFileSync(path, 'base64'),
      // A refusal may name a file by its way through a link.
      (error) => error.message.replace(/".*"/, ''),
    );

  await fc.assert(
    fc.asyncProperty(path, async (wanted) => {
      const work = scratchFolder();
      cpSync(checkout, work, { recursive: true });
      await clearSelected(work, [wanted]);
      await unpack(Readable.from([execFileSync('sh', ['-c', packingScript(built, [wanted])])]), work);
      expect(await packed(work, [wanted])).toBe(await packed(built, [wanted]));
      rmSync(work, { recursive: true });
    }),
    {
      seed: 8,
      numRuns: 25,
      examples: [['a/*'], ['was-folder/deep'], ['*/deep/é?'], ['?'], ['\\*/*'], ['two?lines']],
    },
  );
});

test('a pattern with more matches than one tar is given brings them all', async () => {
  const files = Object.fromEntries(Array.from({ length: 450 }, (_, index) => [`site/${index}`, '']));
  const built = writeFiles(scratchFolder(), { ...files, unasked: '' });
  const work = scratchFolder();
  await unpack(Readable.from([execFileSync('sh', ['-c', packingScript(built, ['site/*'])])]), work);
  expect(readdirSync(join(work, 'site'))).toHaveLength(450);
  expect(existsSync(join(work, 'unasked'))).toBe(false);
});

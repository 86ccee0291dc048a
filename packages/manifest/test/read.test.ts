import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import { readManifest } from '../src/index.ts';
import { withBuild } from './samples.ts';

const text = JSON.stringify(withBuild({}));
const withImage = (image, keys = {}) => JSON.stringify(withBuild({ image, ...keys }));
const repository = (files = {}) => writeFiles(scratchFolder('repository'), files);

test.each(['dymploy.yaml', 'dymploy.yml'])('%s is found from its folder or its path', (fileName) => {
  const root = repository({ [fileName]: text });
  for (const path of [root, join(root, fileName)]) {
    expect(readManifest(path)).toMatchObject({ fileName, text, manifest: { version: 1 } });
  }
});

test.each([
  [{}, 'dymploy.yaml: not found'],
  [{ 'dymploy.yaml': text, 'dymploy.yml': text }, 'there is also a dymploy.yml'],
  [{ 'dymploy.yaml/a': '' }, 'is not a regular file'],
  [{ 'dymploy.yaml': text.padEnd(65537) }, 'is 65537 bytes long; the limit is 65536'],
  [{ 'dymploy.yaml': Buffer.from(`\uFEFF${text}`, 'utf16le') }, 'save it as UTF-8'],
])('bad file %# is refused', (files, message) => {
  expect(() => readManifest(repository(files))).toThrow(message);
});

test('a file of exactly the limit is read', () => {
  expect(readManifest(repository({ 'dymploy.yaml': text.padEnd(65536) })).manifest.version).toBe(1);
});

test('a link is not followed and a pipe is not waited for', () => {
  const [linked, piped] = [repository({ real: text }), repository()];
  symlinkSync('real', join(linked, 'dymploy.yaml'));
  execFileSync('mkfifo', [join(piped, 'dymploy.yaml')]);
  expect(() => readManifest(linked)).toThrow('dymploy.yaml: is a symbolic link');
  expect(() => readManifest(piped)).toThrow('dymploy.yaml: is not a regular file');
});

test('the Dockerfile and context are checked along with the rest', () => {
  const manifest = withImage({ dockerfile: 'Dockerfile', context: 'file' }, { network: 'host' });
  const read = () => readManifest(repository({ 'dymploy.yaml': manifest, file: '' }));
  expect(read).toThrow(
    /3 problems:\n.*dockerfile: "Dockerfile" does not exist.*line 1.*\n.*context: "file" is not a directory/,
  );
});

test('a Dockerfile link may not leave the repository', () => {
  const outside = repository({ Dockerfile: '' });
  const root = repository({
    'dymploy.yaml': withImage({ dockerfile: 'in' }),
    'out.yaml': withImage({ dockerfile: 'out' }),
    '..real': '',
  });
  symlinkSync('..real', join(root, 'in'));
  symlinkSync(join(outside, 'Dockerfile'), join(root, 'out'));
  expect(readManifest(root).manifest.build.image).toEqual({ dockerfile: 'in', context: '.', args: {} });
  expect(() => readManifest(join(root, 'out.yaml'))).toThrow('leads out of it');
});

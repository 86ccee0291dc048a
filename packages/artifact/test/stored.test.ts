import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import { copyArtifact, openArtifact, pruneArtifacts, readArtifact } from '../src/index.ts';
import { pack, tree } from './packing.ts';

const big = randomBytes(1_000_000);
const sample = () => pack(tree({ 'd/big1': big, 'd/big2': big, 'd/é': 'text' }, { 'd/link': 'é' }), ['d']);

test('opens only an artifact that agrees with its record', async () => {
  const artifact = await sample();
  const folder = dirname(artifact.path);
  expect(await openArtifact(folder)).toEqual(artifact);

  fs.writeFileSync(artifact.path, Buffer.alloc(artifact.record.size));
  await expect(openArtifact(folder)).rejects.toThrow('SHA-256');
  fs.truncateSync(artifact.path, 5);
  await expect(openArtifact(folder)).rejects.toThrow('its size is 5 bytes');
  fs.rmSync(artifact.path);
  await expect(openArtifact(folder)).rejects.toMatchObject({ code: 'not_found' });
  await expect(openArtifact(join(folder, 'none'))).rejects.toMatchObject({ code: 'not_found' });
  for (const record of ['{', '{"file":"../x.tar.gz"}']) {
    fs.writeFileSync(join(folder, 'artifact.json'), record);
    await expect(openArtifact(folder)).rejects.toThrow('is not a record');
  }
});

test('a copy shares the archive and outlives the original', async () => {
  const artifact = await sample();
  const folder = join(scratchFolder(), 'job-2');
  await copyArtifact(artifact, folder, 'job-2');
  expect(fs.statSync(artifact.path).nlink).toBe(2);
  fs.rmSync(dirname(artifact.path), { recursive: true });
  expect((await openArtifact(folder)).record).toMatchObject({ job: 'job-2', sha256: artifact.record.sha256 });
});

test('reads entries, whether or not their content is read', async () => {
  const seen = [];
  for await (const { name, type, size, content } of readArtifact((await sample()).path)) {
    if (name === 'd/big2') for await (const _ of content) break;
    seen.push([name, type, name === 'd/é' ? await text(content) : size]);
  }
  expect(seen).toEqual([
    ['d/', 'directory', 0],
    ['d/big1', 'file', big.length],
    ['d/big2', 'file', big.length],
    ['d/link', 'link', 0],
    ['d/é', 'file', 'text'],
  ]);
});

test.each([true, false])('a cut or missing archive is an error (content read: %s)', async (reads) => {
  const { path } = await sample();
  const readAll = async () => {
    for await (const { content } of readArtifact(path)) if (reads) await text(content);
  };
  fs.truncateSync(path, 1_500_000);
  await expect(readAll()).rejects.toThrow();
  fs.rmSync(path);
  await expect(readAll()).rejects.toThrow('ENOENT');
});

test('prunes old folders that are not spared', async () => {
  const root = tree({ 'old/a': '', 'spared/a': '', 'new/a': '' });
  for (const name of ['old', 'spared']) fs.utimesSync(join(root, name), 1, 1);
  expect(await pruneArtifacts(root, 0, new Set())).toBe(0);
  expect(await pruneArtifacts(root, 14, new Set(['spared']))).toBe(1);
  expect(fs.readdirSync(root)).toEqual(['new', 'spared']);
  expect(await pruneArtifacts(join(root, 'none'), 14, new Set())).toBe(0);
});

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createRepository } from '@dymploy/testkit/git';
import { findProgram, fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { snapshotWorkTree } from '../src/index.ts';
import { copiesOf } from './copies.ts';
import { basic, listen, privateServer } from './server.ts';

const content = 'a large picture';
const oid = createHash('sha256').update(content).digest('hex');
const files = {
  '.gitattributes': '*.png filter=lfs diff=lfs merge=lfs -text\n',
  'img/a b.png': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`,
  'img/plain.png': 'committed without LFS',
};

/** A git server with the LFS batch API, whose files lie on a second server as they do on the forges. */
async function lfsServer() {
  const storage = await listen((_request, response) => response.end(content));
  const server = await privateServer((request, response) => {
    if (request.url !== '/acme/shop.git/info/lfs/objects/batch' || request.headers.authorization !== basic)
      return false;
    json(request).then(({ objects }) => {
      const answers = objects.map((object) =>
        object.oid === oid
          ? { ...object, actions: { download: { href: `${storage.origin}/${oid}` } } }
          : { ...object, error: { code: 404, message: 'no such object' } },
      );
      response.writeHead(200, { 'content-type': 'application/vnd.git-lfs+json' });
      response.end(JSON.stringify({ objects: answers }));
    });
    return true;
  });
  return { storage, shop: server.repository('acme/shop') };
}

suiteNeeding([fromDebian(['git-lfs'], ['git-lfs'])], 'with git-lfs', () => {
  test("fetches each file once, from the repository's server whatever .lfsconfig says", async () => {
    const { shop, storage } = await lfsServer();
    const other = await listen((_request, response) => response.end());
    const commit = shop.push({
      ...files,
      '.lfsconfig': `[lfs]\nurl = ${other.origin}\nfetchexclude = *\n[remote "origin"]\nlfsurl = ${other.origin}\n`,
    });
    const { job } = copiesOf(shop.remote);
    const copy = await job(commit, { depth: 1 });
    expect(copy.read('img/a b.png')).toBe(content);
    fs.writeFileSync(copy.at('img/a b.png'), 'overwritten by a build');
    await job(commit);
    expect([copy.read('img/a b.png'), copy.read('img/plain.png')]).toEqual([content, files['img/plain.png']]);
    expect(fs.readdirSync(copy.folder)).toEqual(['.git', '.gitattributes', '.lfsconfig', 'img']);
    expect(other.requests).toEqual([]);
    expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test('names a file that the server lacks', async () => {
    const { shop } = await lfsServer();
    const commit = shop.push({ ...files, 'lost.png': files['img/a b.png'].replace(oid, 'f'.repeat(64)) });
    await expect(copiesOf(shop.remote).job(commit)).rejects.toThrow('cannot fetch the LFS file "lost.png"');
  });

  test('fetches from a local repository', async () => {
    const shop = createRepository(join(scratchFolder(), 'shop.git'));
    writeFiles(shop.bare, { [`lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`]: content });
    expect((await copiesOf({ url: shop.bare }).job(shop.push(files))).read('img/a b.png')).toBe(content);
  });
});

test('without git-lfs, fails naming the file', async () => {
  const shop = createRepository();
  const commit = shop.push(files);
  const bin = scratchFolder('bin');
  fs.symlinkSync(findProgram('git'), join(bin, 'git'));
  vi.stubEnv('PATH', bin);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(copiesOf({ url: shop.bare }).job(commit)).rejects.toThrow('"img/a b.png": install git-lfs');
});

test('a snapshot refuses a pointer that was never fetched', async () => {
  const shop = createRepository();
  shop.commit(files);
  await expect(snapshotWorkTree(shop.work, scratchFolder())).rejects.toThrow(
    '"img/a b.png" is only an LFS pointer',
  );
});

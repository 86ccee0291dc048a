import { chownSync } from 'node:fs';
import { createRepository } from '@dymploy/testkit/git';
import { until } from '@dymploy/testkit/process';
import { isRoot } from '@dymploy/testkit/requirement';
import { expect, test } from 'vitest';
import { describeCommits, findRemoteTip, listRemoteRefs } from '../src/index.ts';
import { basic, listen, login, privateServer } from './server.ts';

test('lists branches and peeled tags, with the default branch', async () => {
  const shop = (await privateServer()).repository('acme/shop');
  const commit = shop.push({ a: '1' });
  shop.git('tag', '-a', 'v1', '-m', 'One');
  shop.git('push', shop.bare, 'v1', 'HEAD:refs/pull/1/head', 'HEAD:refs/x/refs/heads/main');

  expect(await listRemoteRefs(shop.remote)).toEqual({
    head: 'refs/heads/main',
    refs: new Map([
      ['refs/heads/main', commit],
      ['refs/tags/v1', commit],
    ]),
  });
  const { refs } = await listRemoteRefs(shop.remote, { patterns: ['refs/pull/*/head', 'refs/tags/v1'] });
  expect(Object.fromEntries(refs)).toEqual({ 'refs/pull/1/head': commit, 'refs/tags/v1': commit });
  expect(await findRemoteTip(shop.remote, 'refs/tags/v1')).toBe(commit);
  expect(await findRemoteTip(shop.remote, 'refs/pull/1/head')).toBe(commit);
  expect(await findRemoteTip(shop.remote, 'refs/heads/v1')).toBeUndefined();
});

test.each(['#1', "a'b", '50%', 'é+@$(x)'])('finds the tip of the branch %s', async (name) => {
  const shop = createRepository();
  const commit = shop.commit();
  shop.git('push', 'origin', `HEAD:refs/heads/${name}`);
  expect(await findRemoteTip({ url: shop.bare }, `refs/heads/${name}`)).toBe(commit);
});

test.runIf(isRoot)('reads a local repository that another user owns', async () => {
  const shop = createRepository();
  const commit = shop.push();
  chownSync(shop.bare, 4242, 4242);
  expect(await findRemoteTip({ url: shop.bare }, 'refs/heads/main')).toBe(commit);
});

test('describes commits, and leaves out one that is gone', async () => {
  const shop = (await privateServer()).repository('acme/shop');
  const old = { ref: 'refs/heads/main', commit: shop.push({ a: '1' }, 'First') };
  const tip = { ref: 'refs/heads/main', commit: shop.push({ a: '2' }, 'Sécond\n\n[skip ci]') };
  const gone = { ref: 'refs/heads/gone', commit: 'a'.repeat(40) };
  const described = { time: Number(shop.git('log', '-1', '--format=%ct')), message: 'Sécond\n\n[skip ci]' };

  for (const remote of [shop.remote, { url: shop.bare }]) {
    const both = await describeCommits(remote, [old, tip]);
    expect(both.get(old.commit).message).toBe('First');
    expect(both.get(tip.commit)).toEqual(described);
    expect(await describeCommits(remote, [gone, tip])).toEqual(new Map([[tip.commit, described]]));
    expect(await describeCommits(remote, [gone])).toEqual(new Map());
  }
});

test('keeps the login and control characters out of errors', async () => {
  const { origin } = await listen((_request, response) =>
    response.writeHead(500, { 'content-type': 'text/plain' }).end(`\x1b[2Jno ${login.password} ${basic}`),
  );
  const error = await listRemoteRefs({ url: `${origin}/a.git`, login }).catch((error) => error);
  expect(error.message).toContain('no *** Basic ***');
  expect(error.message).not.toContain('\x1b');
});

test('does not follow a redirect to another server', async () => {
  const other = await listen((_request, response) => response.end());
  const { origin } = await listen((request, response) =>
    response.writeHead(301, { location: other.origin + request.url }).end(),
  );
  await expect(listRemoteRefs({ url: `${origin}/a.git`, login })).rejects.toThrow('301');
  expect(other.requests).toEqual([]);
});

test('a stop ends git and its connection', async () => {
  const { origin, requests } = await listen(() => {});
  const controller = new AbortController();
  const asking = findRemoteTip({ url: `${origin}/a.git` }, 'refs/heads/main', controller.signal);
  const { socket } = await until('the request', () => requests[0]);
  controller.abort(new Error('enough'));
  await expect(asking).rejects.toThrow('enough');
  await until('the connection to close', () => socket.destroyed);
});

test.each(['ext::true', 'git://127.0.0.1/a', '--help', 'shop.git'])('refuses the address %s', async (url) => {
  await expect(listRemoteRefs({ url })).rejects.toThrow('must be https, ssh');
});

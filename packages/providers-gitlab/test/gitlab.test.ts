import { createHmac, randomBytes } from 'node:crypto';
import { startGitlab } from '@dymploy/testkit/gitlab';
import { secretFile } from '@dymploy/testkit/scratch';
import { expect, onTestFinished, test } from 'vitest';
import { createGitlabProvider } from '../src/index.ts';

const { signal } = new AbortController();
const request = (headers) => ({ headers, query: new URLSearchParams(), body: Buffer.from('{}') });
const withSecret = (secret) =>
  createGitlabProvider('gitlab', { url: 'https://gitlab.example.test', secret_file: secretFile(secret) });

test('checks the signature and the time of a signing token', () => {
  const key = randomBytes(32);
  const { hook, disablesFailingHooks } = withSecret(`whsec_${key.toString('base64')}`);
  const accepts = (age, overrides) => {
    const time = Math.floor(Date.now() / 1000) - age;
    const signature = createHmac('sha256', key).update(`id.${time}.{}`).digest('base64');
    const headers = {
      'webhook-id': 'id',
      'webhook-timestamp': `${time}`,
      'webhook-signature': `v1,old v1,${signature}`,
    };
    return hook.authenticate(request({ ...headers, ...overrides }));
  };
  expect([accepts(0), accepts(600), accepts(-600), accepts(0, { 'webhook-id': 'other' })]).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect(disablesFailingHooks).toBe(true);
});

test('accepts a secret token in another script', () => {
  const headers = { 'x-gitlab-token': Buffer.from('ключ').toString('latin1') };
  expect(withSecret('ключ').hook.authenticate(request(headers))).toBe(true);
});

test("files a status under its branch, and a fork's under no branch", async () => {
  const gitlab = await startGitlab();
  onTestFinished(gitlab.stop);
  const hosted = gitlab.createRepository('acme/web/shop');
  const commit = hosted.push();
  const provider = createGitlabProvider('gitlab', gitlab.settings);
  const post = (revision) =>
    provider.postStatus(revision, { state: 'success', context: 'c', description: 'd' }, signal);
  const revisionOf = ([{ headers, body }]) =>
    provider.hook.parse({ headers, body: Buffer.from(body) }).events[0].revision;
  await post(revisionOf(await hosted.publish('HEAD:refs/heads/release/1')));
  await post(revisionOf((await hosted.openPullRequest({ head: 'feature' })).deliveries));
  const forked = revisionOf((await hosted.openPullRequest({ head: 'main', fork: true })).deliveries);
  await post(forked);
  expect(hosted.statuses(commit).map(({ ref }) => ref)).toEqual([
    'release/1',
    'feature',
    'refs/merge-requests/2/head',
  ]);

  gitlab.fail(400);
  await expect(post(forked)).rejects.toMatchObject({ permanent: true });
});

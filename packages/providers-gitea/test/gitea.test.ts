import { GITEA, type Gitea, startGitea } from '@dymploy/testkit/gitea';
import { startHookReceiver } from '@dymploy/testkit/hook-receiver';
import { until } from '@dymploy/testkit/process';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createGiteaProvider } from '../src/index.ts';

const { signal } = new AbortController();

suiteNeeding([GITEA], 'a real Gitea', () => {
  let gitea: Gitea;
  beforeAll(async () => {
    gitea = await startGitea();
  });
  afterAll(() => gitea?.stop());

  async function setUp(name, webhook) {
    const provider = createGiteaProvider('forgejo', gitea.settings);
    const receiver = await startHookReceiver(provider);
    onTestFinished(receiver.stop);
    const hosted = await gitea.createRepository(name);
    await hosted.addWebhook(receiver.url, webhook);
    const pushOf = (commit, ref) =>
      until(ref, () =>
        receiver.events.find(({ revision }) => revision?.commit === commit && revision.ref === ref),
      );
    const first = await pushOf(hosted.push({}, 'a+b & 🎉'), 'refs/heads/main');
    return { provider, receiver, hosted, pushOf, first };
  }

  test('a push to a private repository arrives as a form, and its status appears on the commit', async () => {
    const { provider, receiver, hosted, first } = await setUp('acme/form', { form: true });
    expect(receiver.requests[0].body.toString()).toMatch(/^payload=/);
    expect(first.message).toContain('a+b & 🎉');
    const status = { state: 'success', context: 'dymploy', description: 'Run #1' };
    await provider.postStatus(first.revision, { ...status, url: 'https://ci.example.test/1' }, signal);
    expect(await hosted.statuses(first.revision.commit)).toMatchObject([
      { ...status, target_url: 'https://ci.example.test/1' },
    ]);
  });

  test('a pull request is closed, reopened and merged', async () => {
    const { receiver, hosted, pushOf } = await setUp('acme/merge');
    const commit = hosted.commit({ a: '1' });
    const pull = await hosted.openPullRequest();
    const closed = () => until('the closing', () => receiver.events.some(({ type }) => type === 'delete'));
    await pushOf(commit, 'refs/pull/1/head');
    await pull.close();
    await closed();
    receiver.events.length = 0;
    await pull.reopen();
    await pushOf(commit, 'refs/pull/1/head');
    await pushOf(await pull.merge(), 'refs/heads/main');
    await closed();
  });

  test('a pull request that a reader pushes to refs/for/ counts as a fork', async () => {
    const { provider, hosted, pushOf } = await setUp('acme/agit');
    await hosted.fork();
    const commit = hosted.commit({ a: '1' });
    hosted.git('push', hosted.guestUrl, 'HEAD:refs/for/main/topic');
    const { revision } = await pushOf(commit, 'refs/pull/1/head');
    // A branch of the topic's name must not make it the repository's own.
    await hosted.publish('HEAD:refs/heads/topic', 'HEAD:refs/heads/guest/topic');
    for (const told of [
      revision.pullRequest,
      await provider.pullRequests.find(revision, revision.ref, signal),
    ])
      expect(told).toEqual({ number: 1, base: 'main', fork: true });
  });
});

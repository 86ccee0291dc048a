import { MINUTE } from '@dymploy/core';
import { createSourcehutProvider } from '@dymploy/providers-sourcehut';
import { until } from '@dymploy/testkit/process';
import { startSourcehut } from '@dymploy/testkit/sourcehut';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openTestIntake, RULE } from './harness.ts';

/** A repository with a past, of which the intake has seen nothing. */
async function setUp() {
  const forge = await startSourcehut();
  onTestFinished(forge.stop);
  const hosted = forge.createRepository('~acme/shop', { isPrivate: false });
  const old = hosted.push();
  hosted.git('tag', 'old');
  hosted.git('branch', 'release');
  hosted.push();
  await hosted.publish('old', 'release');
  const provider = createSourcehutProvider('git', forge.settings);
  const opened = await openTestIntake(provider, { rules: [{ ...RULE, owner: '~acme' }] });
  onTestFinished(opened.close);
  async function publish(...refspecs) {
    const [{ headers, body }] = await hosted.publish(...refspecs);
    return provider.hook.parse({ headers, body: Buffer.from(body) }).events;
  }
  const refs = async () => (await opened.jobs()).map(({ ref }) => ref.replace(/refs\/\w+\//, '')).sort();
  return { ...opened, forge, hosted, old, publish, refs };
}

describe('at first sight, a delivery that does not name its new refs', () => {
  test("builds an annotated tag, also at an old tag's commit", async () => {
    const { hosted, old, publish, deliver, jobs } = await setUp();
    hosted.git('tag', '--annotate', '--message', 'One', 'v1', old);
    expect(await deliver(await publish('v1'))).toBe('accepted');
    expect(await jobs()).toMatchObject([{ ref: 'refs/tags/v1', commit: old }]);
  });

  test("builds a tag at the default branch's commit", async () => {
    const { publish, deliver, refs } = await setUp();
    await deliver(await publish('HEAD:refs/tags/v1'));
    expect(await refs()).toEqual(['v1']);
  });

  test('builds a tag beside a branch that it moves', async () => {
    const { hosted, publish, deliver, refs } = await setUp();
    hosted.commit();
    await deliver(await publish('HEAD:refs/tags/v1', 'HEAD:release'));
    expect(await refs()).toEqual(['release', 'v1']);
  });

  test('builds nothing if an old ref could be meant', async () => {
    const { old, publish, deliver, refs } = await setUp();
    await deliver(await publish(`${old}:refs/heads/fix`));
    expect(await refs()).toEqual([]);
  });

  test('builds them though it is turned away', async () => {
    const { hosted, publish, intake, refs } = await setUp();
    hosted.commit();
    await intake.defer({ events: await publish('HEAD:refs/heads/fix', 'HEAD:refs/tags/v1') });
    await until('two jobs', async () => (await refs()).length === 2);
    expect(await refs()).toEqual(['fix', 'v1']);
  });

  test('builds an annotated tag once the forge is back, but no old ref that a new branch has left behind', async () => {
    const { forge, hosted, old, publish, deliver, refs } = await setUp();
    await hosted.publish(':release');
    hosted.commit();
    await hosted.publish('HEAD:refs/heads/stable');
    hosted.git('tag', '--annotate', '--message', 'One', 'v1');
    const events = await publish('v1', 'HEAD:refs/heads/feature', `${old}:refs/heads/gone`);
    forge.fail(500);
    expect([await deliver(events), await deliver(events)]).toEqual(['unverified', 'unverified']);
    forge.recover();
    vi.setSystemTime(Date.now() + 2 * MINUTE);
    onTestFinished(() => void vi.useRealTimers());
    await deliver(await publish(':gone', ':feature'));
    expect(await refs()).toEqual(['v1']);
  });

  test('builds the default branch of a new repository, however late', async () => {
    const { forge, deliver, refs } = await setUp();
    const hosted = forge.createRepository('~acme/blog', { isPrivate: false });
    const created = { ids: [hosted.push()], moved: [] };
    const repository = { provider: 'git', owner: '~acme', repo: 'blog' };
    forge.fail(500);
    await deliver({ type: 'changed', repository, created });
    forge.recover();
    vi.setSystemTime(Date.now() + 2 * MINUTE);
    onTestFinished(() => void vi.useRealTimers());
    await deliver({ type: 'changed', repository });
    expect(await refs()).toEqual(['main']);
  });
});

import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { deletionOf, jobFor, MAIN, openTestIntake, pushOf, RULE, SHOP, standInForge } from './harness.ts';

const TAG = 'refs/tags/v1';
const down = () => Promise.reject(new Error('the forge is down'));

async function setUp(options) {
  const forge = standInForge();
  return { forge, ...(await openTestIntake(forge.provider, options)) };
}

describe('duplicates', () => {
  test('are known by id and by commit, across a restart and without asking the forge', async () => {
    const { forge, deliver, restart } = await setUp();
    const commit = forge.push();
    expect(await deliver(pushOf(commit), 'one')).toBe('accepted');
    const next = await restart();
    expect(await next.deliver(pushOf(forge.push()), 'one')).toBe('duplicate');
    expect(await next.deliver(pushOf(commit), 'two')).toBe('duplicate');
    expect(
      await next.deliver({ ...pushOf(commit), revision: { ...SHOP, repo: 'SHOP', ref: MAIN, commit } }),
    ).toBe('duplicate');
    expect(forge.calls).toEqual(['findTip']);
  });

  test.each([true, false])('that arrive together make one job (tip check: %s)', async (verifyTip) => {
    const { forge, deliver } = await setUp({ verifyTip });
    const push = pushOf(forge.push());
    const answers = await Promise.all(['a', 'a', 'b', ''].map((id) => deliver(push, id)));
    expect(answers).toEqual(['accepted', 'duplicate', 'duplicate', 'duplicate']);
  });

  test('do not include a branch that is reset to an earlier commit', async () => {
    const { forge, deliver } = await setUp();
    const first = forge.push();
    await deliver(pushOf(first));
    await deliver(pushOf(forge.push()));
    forge.refs.set(MAIN, first);
    expect(await deliver(pushOf(first, MAIN, { message: undefined }))).toBe('accepted');
  });

  test('end with the deletion of the ref, but not with late news of one', async () => {
    const { forge, deliver } = await setUp();
    const commit = forge.push(TAG);
    await deliver(pushOf(commit, TAG));
    forge.refs.delete(TAG);
    expect(await deliver(deletionOf(TAG))).toBe('ignored');
    forge.refs.set(TAG, commit);
    expect(await deliver(pushOf(commit, TAG))).toBe('accepted');
    await deliver(deletionOf(TAG));
    expect(await deliver(pushOf(commit, TAG))).toBe('duplicate');
  });

  test('are forgotten by id after a day, or behind 10,000 newer ones', async () => {
    const { forge, deliver, intake } = await setUp({ verifyTip: false });
    const push = pushOf(forge.push());
    await Promise.all(Array.from({ length: 10_001 }, (_, id) => deliver(push, `id${id}`)));
    await intake.prune();
    expect(await deliver(pushOf(forge.push()), 'id1')).toBe('duplicate');
    expect(await deliver(pushOf(forge.push()), 'id0')).toBe('accepted');
    vi.setSystemTime(Date.now() + 25 * 3600_000);
    await intake.prune().finally(() => vi.useRealTimers());
    expect(await deliver(pushOf(forge.push()), 'id5000')).toBe('accepted');
  });
});

describe('the tip check', () => {
  test('finds a push stale when its ref has moved or gone', async () => {
    const { forge, deliver, built } = await setUp();
    const old = forge.push();
    forge.push();
    expect(await deliver(pushOf(old))).toBe('stale');
    expect(await deliver(pushOf(old, TAG))).toBe('stale');
    expect(await built()).toEqual([]);
  });

  test('keeps a slowly verified commit ahead of a newer one', async () => {
    const { forge, deliver, built } = await setUp();
    const older = forge.push();
    let newer = Promise.resolve('');
    forge.meanwhile = async () => {
      forge.meanwhile = () => {};
      newer = deliver(pushOf(forge.push()));
      await sleep(30);
    };
    await deliver(pushOf(older));
    await newer;
    expect(await built()).toEqual([older, forge.refs.get(MAIN)]);
  });

  test('is shared by the deliveries that wait for it', async () => {
    const { forge, deliver } = await setUp();
    await Promise.all(Array.from({ length: 20 }, () => deliver(pushOf(forge.push()))));
    expect(forge.calls).toEqual(['findTip']);
  });

  test('answers for all refs of a delivery when the forge says nothing, and a repeat builds the rest', async () => {
    const { forge, deliver, built } = await setUp();
    const pushes = Array.from({ length: 9 }, (_, n) => pushOf(forge.push(`${TAG}${n}`), `${TAG}${n}`));
    forge.meanwhile = () => forge.calls.length > 1 && new Promise(() => {});
    expect(await deliver(pushes, 'one')).toBe('unverified');
    expect(forge.calls).toHaveLength(5);
    forge.meanwhile = () => {};
    expect(await deliver(pushes, 'one')).toBe('accepted');
    expect((await built()).sort()).toEqual([...forge.refs.values()].sort());
  });

  test('when off, still finds the commit that a payload cannot name', async () => {
    const { forge, deliver, built } = await setUp({ verifyTip: false });
    const commit = forge.push(TAG);
    expect(await deliver(pushOf('f'.repeat(40), TAG, { needsTip: true }))).toBe('accepted');
    expect(await deliver(pushOf('f'.repeat(40), TAG, { needsTip: true }))).toBe('duplicate');
    expect(await built()).toEqual([commit]);
  });

  test('when off, leaves the forge alone and keeps the order of arrival', async () => {
    const pauses = [30, 15, 0];
    const buildJob = (revision) => sleep(pauses.shift(), jobFor(revision));
    const { forge, deliver, built } = await setUp({ verifyTip: false, buildJob });
    const commits = [forge.push(), forge.push(), forge.push()];
    await Promise.all(commits.map((commit) => deliver(pushOf(commit))));
    expect(await built()).toEqual(commits);
    expect(forge.calls).toEqual([]);
  });
});

describe('refusals', () => {
  test('by the policy store nothing, and are hidden from a forge that would disable the hook', async () => {
    const { forge, deliver, store } = await setUp({ rules: [{ ...RULE, tags: [] }] });
    const push = pushOf(forge.push(TAG), TAG);
    expect(await deliver(push, 'one')).toBe('forbidden');
    forge.provider.disablesFailingHooks = true;
    expect(await deliver(push, 'one')).toBe('ignored');
    expect(await deliver([])).toBe('ignored');
    for (const table of ['repositories', 'refs', 'deliveries']) {
      expect(await store.db.selectFrom(table).selectAll().execute()).toEqual([]);
    }
  });

  test.each([
    ['dropped', { on_busy: 'reject' }],
    ['busy', { max_pending: 1 }],
  ])('as %s forget the id', async (answer, settings) => {
    const { forge, deliver, queue, jobs } = await setUp({ settings });
    await deliver(pushOf(forge.push()));
    const push = pushOf(forge.push());
    expect(await deliver(push, 'one')).toBe(answer);
    await queue.abort((await jobs())[0].id, 'room');
    expect(await deliver(push, 'one')).toBe('accepted');
    await queue.stop('signal');
    expect(await deliver(pushOf(forge.push()))).toBe('closed');
  });
});

describe('skip markers', () => {
  test.each(['Fix [skip ci]', 'Fix\n\n[CI skip]'])('%j skips a branch and not a tag', async (message) => {
    const { forge, deliver } = await setUp();
    expect(await deliver(pushOf(forge.push(), MAIN, { message }))).toBe('ignored');
    expect(await deliver(pushOf(forge.push(MAIN, message), MAIN, { message: undefined }))).toBe('ignored');
    expect(await deliver(pushOf(forge.push(TAG, message), TAG, { message }))).toBe('accepted');
  });

  test.each([
    [60_000, 'unverified'],
    [0, 'accepted'],
  ])('that cannot be read, with a poll interval of %i, give %s', async (pollInterval, answer) => {
    const { forge, deliver } = await setUp({ pollInterval });
    forge.meanwhile = (method) => method === 'describe' && down();
    expect(await deliver(pushOf(forge.push(), MAIN, { message: undefined }))).toBe(answer);
  });
});

test("a pull request's new commit replaces its job, even if the forge moves the ref late", async () => {
  const { forge, deliver, jobs } = await setUp({ rules: [{ ...RULE, pull_requests: ['main'] }] });
  const ref = 'refs/pull/7/head';
  const pullRequest = { number: 7, base: 'main', fork: false };
  forge.pulls.set(ref, pullRequest);
  const update = (commit) => deliver({ type: 'push', revision: { ...SHOP, ref, commit, pullRequest } });
  await update(forge.push(ref));
  const commit = forge.push('refs/heads/feature');
  forge.meanwhile = () => forge.refs.set(ref, commit);
  expect(await update(commit)).toBe('accepted');
  expect(await jobs()).toMatchObject([{ state: 'aborted' }, { state: 'queued', commit }]);
});

describe('manual jobs', () => {
  test('take a branch before a tag, and only a build is remembered', async () => {
    const { forge, intake, deliver } = await setUp();
    const [tag, branch] = [forge.push(TAG), forge.push('refs/heads/v1', '[skip ci]')];
    expect(await intake.admitRef(SHOP, 'v1', jobFor, { build: true })).toMatchObject({ commit: branch });
    expect(await intake.admitRef(SHOP, 'v1', jobFor, { build: true })).toMatchObject({ number: 2 });
    expect(await intake.admitRef(SHOP, TAG, jobFor, { build: false })).toMatchObject({ commit: tag });
    const revision = { ...SHOP, ref: TAG, commit: tag };
    await intake.admit(revision, jobFor(revision));
    expect(await deliver(pushOf(branch, 'refs/heads/v1'))).toBe('duplicate');
    expect(await deliver(pushOf(tag, TAG))).toBe('accepted');
  });

  test('are judged with their installation, and say what is wrong', async () => {
    const { forge, intake } = await setUp({ rules: [{ ...RULE, tags: [], installations: [7] }] });
    const queue = (ref, more) => intake.admitRef({ ...SHOP, ...more }, ref, jobFor, { build: true });
    await expect(queue('main', { owner: 'other' })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(queue('main', { provider: 'hub' })).rejects.toThrow('unknown provider "hub"');
    await expect(queue('a..b')).rejects.toThrow('not a name that git allows');
    expect(forge.calls).toEqual([]);
    await expect(queue('main')).rejects.toThrow('has no branch or tag "main"');
    forge.push();
    await expect(queue('main')).rejects.toThrow('no installation');
    forge.provider.findInstallation = async () => 7;
    expect(await queue('main')).toMatchObject({ ref: MAIN });
    const tag = { ...SHOP, ref: TAG, commit: forge.push(TAG) };
    await expect(intake.admit(tag, jobFor(tag))).rejects.toMatchObject({ code: 'forbidden' });
    forge.meanwhile = down;
    await expect(queue('main')).rejects.toMatchObject({ code: 'unavailable', message: 'the forge is down' });
  });
});

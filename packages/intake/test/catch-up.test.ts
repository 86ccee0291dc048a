import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError } from '@dymploy/provider-contract';
import { until } from '@dymploy/testkit/process';
import { describe, expect, test } from 'vitest';
import { jobFor, MAIN, openTestIntake, pushOf, RULE, SHOP, standInForge } from './harness.ts';

const FEATURE = 'refs/heads/feature';
const NAMED = { ...RULE, repositories: ['shop'] };
const down = () => Promise.reject(new Error('the forge is down'));

async function setUp(options) {
  const forge = standInForge();
  return { forge, ...(await openTestIntake(forge.provider, options)) };
}

describe('the first sight', () => {
  test('builds nothing, and a webhook just after it still does', async () => {
    const { forge, poll, deliver, built } = await setUp();
    const commit = forge.push();
    forge.push(FEATURE);
    await poll();
    await poll();
    expect(await built()).toEqual([]);
    expect(await deliver(pushOf(commit))).toBe('accepted');
  });

  test.each(['before', 'after'])('builds a ref whose delivery was refused %s it', async (when) => {
    const { forge, poll, deliver, restart } = await setUp();
    const commit = forge.push();
    forge.push(FEATURE);
    if (when === 'after') await poll();
    forge.meanwhile = down;
    expect(await deliver(pushOf(commit))).toBe('unverified');
    forge.meanwhile = () => {};
    const next = await restart({ pollInterval: 60_000 });
    next.intake.startCatchUp();
    await until('the push', () => next.queue.counts().queued);
    await next.poll();
    expect(await next.built()).toEqual([commit]);
    await next.close();
  });

  test('builds a ref whose first delivery was cut off by a crash', async () => {
    const { forge, deliver, store, restart } = await setUp();
    const commit = forge.push();
    forge.meanwhile = () => store.close();
    await expect(deliver(pushOf(commit))).rejects.toThrow();
    forge.meanwhile = () => {};
    const next = await restart();
    await next.poll();
    expect(await next.built()).toEqual([commit]);
  });
});

describe('a move', () => {
  test('is built once, oldest commit first, and the rest wait while the queue is full', async () => {
    const { forge, poll, deliver, built, queue, jobs } = await setUp({ settings: { max_pending: 2 } });
    await poll();
    const commits = ['refs/tags/z', MAIN, FEATURE].map((ref) => forge.push(ref));
    forge.refs = new Map([...forge.refs].reverse());
    expect(await poll()).toBe('busy');
    await queue.abort((await jobs())[0].id, 'by hand');
    expect(await poll()).toBe('accepted');
    expect(await poll()).toBe('ignored');
    expect(await deliver(pushOf(commits[1]))).toBe('duplicate');
    expect(await built()).toEqual(commits);
  });

  test('back to an earlier commit is built, and so is a ref that is made again', async () => {
    const { forge, poll, built } = await setUp();
    await poll();
    const [first, second] = [forge.push(), forge.push()];
    for (const commit of [first, second, first, undefined, first]) {
      forge.refs = new Map(commit ? [[MAIN, commit]] : []);
      await poll();
    }
    expect(await built()).toEqual([first, second, first, first]);
  });

  test.each(['listRefs', 'describe'])('that a webhook overtakes during %s is left alone', async (during) => {
    const { forge, poll, deliver, built } = await setUp();
    await poll();
    forge.push();
    forge.meanwhile = (method) => method === during && deliver(pushOf(forge.push()));
    await poll();
    forge.meanwhile = () => {};
    await poll();
    expect(await built()).toEqual([forge.refs.get(MAIN)]);
  });

  test('that was dropped or skipped stays so, also after a late webhook for another commit', async () => {
    const { forge, poll, deliver, built, queue, jobs } = await setUp({ settings: { on_busy: 'reject' } });
    await poll();
    const [lost, first] = [forge.push(), forge.push()];
    await deliver(pushOf(first));
    expect(await deliver(pushOf(forge.push()))).toBe('dropped');
    await queue.abort((await jobs())[0].id, 'by hand');
    expect(await deliver(pushOf(lost))).toBe('stale');
    forge.push(FEATURE, 'Docs [skip ci]');
    await poll();
    await poll();
    expect(await built()).toEqual([first]);
  });

  test('is not repeated after a rollback', async () => {
    const { forge, poll, intake, built } = await setUp();
    const old = { ...SHOP, ref: MAIN, commit: forge.push() };
    await poll();
    const commit = forge.push();
    await poll();
    await intake.admit(old, { ...jobFor(old), kind: 'rollback' });
    await poll();
    expect(await built()).toEqual([commit, old.commit]);
  });
});

describe('a wider policy', () => {
  test('builds only what is pushed under it', async () => {
    const { forge, poll, restart } = await setUp({ rules: [{ ...RULE, branches: ['main'] }] });
    await poll();
    forge.push(FEATURE);
    const next = await restart({ rules: [RULE] });
    await next.poll();
    const commit = forge.push(FEATURE);
    await next.poll();
    expect(await next.built()).toEqual([commit]);
  });

  test('does not build what moved while no rule covered the repository', async () => {
    const { forge, poll, restart } = await setUp({ pollInterval: 60_000 });
    await poll();
    const without = await restart({ rules: [] });
    without.intake.startCatchUp();
    forge.push();
    const next = await without.restart({ rules: [RULE] });
    await next.poll();
    expect(await next.built()).toEqual([]);
  });

  test('is recorded as soon as catch-up is told of the reload', async () => {
    const rules = [{ ...NAMED, tags: [] }];
    const { forge, intake, store, close } = await setUp({ rules, pollInterval: 3_600_000 });
    const recorded = async () => (await store.db.selectFrom('repositories').selectAll().execute())[0].rules;
    intake.startCatchUp();
    await until('the first sight', recorded);
    rules[0] = NAMED;
    intake.startCatchUp();
    await until('the new rules', async () => (await recorded()) === JSON.stringify(rules));
    expect(forge.calls).toEqual(['listRefs', 'listRefs']);
    await close();
  });
});

describe('the schedule', () => {
  test("covers the App's repositories that the policy covers, a few at a time", async () => {
    const { forge, intake, close } = await setUp({ pollInterval: 3_600_000 });
    const repositories = Array.from({ length: 12 }, (_, n) => ({ ...SHOP, repo: `r${n}`, installation: 7 }));
    const asked = [];
    const gate = [];
    forge.provider.listRepositories = async () => [{ ...SHOP, owner: 'stranger' }, ...repositories];
    forge.provider.listRefs = (repository) => {
      asked.push(repository);
      return new Promise((answer) => gate.push(() => answer(new Map())));
    };
    intake.startCatchUp();
    await until('four polls', () => asked.length === 4);
    await sleep(100);
    expect(asked).toHaveLength(4);
    await until('all polls', () => {
      for (const answer of gate) answer();
      return asked.length === 12;
    });
    expect(new Set(asked)).toEqual(new Set(repositories));
    await close();
  });

  test('shows a repository for as long as it cannot be reached', async () => {
    const { forge, intake, close } = await setUp({ rules: [NAMED], pollInterval: 20 });
    forge.meanwhile = down;
    intake.startCatchUp();
    await until('two failures', () => forge.calls.length > 2);
    expect(intake.unreachable()).toMatchObject([{ repository: 'git/acme/shop', error: 'the forge is down' }]);
    forge.meanwhile = () => {};
    await until('recovery', () => intake.unreachable().length === 0);
    await close();
  });

  test('asks nothing more of a forge that has asked for a pause', async () => {
    const { forge, intake, close } = await setUp({
      rules: [{ ...RULE, repositories: ['a', 'b'] }],
      pollInterval: 10,
    });
    forge.meanwhile = () => Promise.reject(new ForgeError('rate limited', { retryAfter: 600_000 }));
    intake.startCatchUp();
    await until('the refusal', () => intake.unreachable().length);
    await sleep(150);
    expect(forge.calls).toEqual(['listRefs']);
    await close();
  });

  test('is off with an interval of 0', async () => {
    const { forge, intake, deliver } = await setUp({ rules: [NAMED] });
    intake.startCatchUp();
    await deliver(pushOf(forge.push()));
    await sleep(100);
    expect(forge.calls).toEqual(['findTip']);
  });
});

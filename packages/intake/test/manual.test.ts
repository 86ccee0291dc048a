import { expect, onTestFinished, test, vi } from 'vitest';
import { jobFor, openTestIntake, pushOf, SHOP, standInForge } from './harness.ts';

test('a manual job is refused before its caller gives up on a slow forge', async () => {
  const forge = standInForge();
  forge.push();
  forge.meanwhile = () => new Promise((resolve) => setTimeout(resolve, 10_000));
  const { intake, built } = await openTestIntake(forge.provider);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const outcome = intake.admitRef(SHOP, 'main', jobFor, { build: true }).catch((error) => error.message);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(await outcome).toContain('did not answer');
  expect(await built()).toEqual([]);
});

test.each([
  { owner: 'shop', finder: 'webhook', apps: ['shop'] },
  { owner: 'shop', finder: 'catch-up', apps: ['shop'] },
  { owner: undefined, finder: 'webhook', apps: ['shop', undefined] },
  { owner: undefined, finder: 'catch-up', apps: ['shop', undefined] },
])(
  "after an application's job, a push owned by $owner and found by $finder leaves $apps",
  async ({ owner, finder, apps }) => {
    const forge = standInForge();
    const jobOf = (app) => async (revision) => ({ ...jobFor(revision), origin: app && { app } });
    const { intake, deliver, poll, jobs } = await openTestIntake(forge.provider, { buildJob: jobOf(owner) });
    forge.push();
    await poll();
    const commit = forge.push();
    await intake.admitRef(SHOP, 'main', jobOf('shop'), { build: true });
    await (finder === 'webhook' ? deliver(pushOf(commit)) : poll());
    expect(await deliver(pushOf(commit))).toBe('duplicate');
    expect((await jobs()).map(({ origin }) => origin?.app)).toEqual(apps);
  },
);

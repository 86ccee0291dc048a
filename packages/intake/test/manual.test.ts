import { expect, onTestFinished, test, vi } from 'vitest';
import { jobFor, openTestIntake, SHOP, standInForge } from './harness.ts';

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

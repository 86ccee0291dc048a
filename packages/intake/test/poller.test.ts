import { afterEach, expect, test, vi } from 'vitest';
import { Poller } from '../src/catch-up/poller.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test('failures double the wait up to a bound, and a success brings back the interval', () => {
  vi.useFakeTimers();
  vi.spyOn(Math, 'random').mockReturnValue(1);
  const poller = new Poller(() => {});
  const minutesToNext = () => {
    const start = Date.now();
    poller.repeat(5 * 60_000);
    vi.runOnlyPendingTimers();
    return (Date.now() - start) / 60_000;
  };
  const waits = Array.from({ length: 6 }, () => {
    poller.fail(new Error('down'));
    return minutesToNext();
  });
  expect(waits).toEqual([1, 2, 4, 8, 15, 15]);
  poller.failure = undefined;
  expect(minutesToNext()).toBe(5);
});

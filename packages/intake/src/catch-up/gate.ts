import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR } from '@dymploy/core';
import { ForgeError } from '@dymploy/provider-contract';
import pLimit from 'p-limit';

const AT_ONCE = 4;
const SPACING = 20;

export type Gate = ReturnType<typeof createGate>;

/** Paces one forge's polls: a few at once, never in a burst, and none while it has asked for a pause. */
export function createGate(closing: AbortSignal) {
  const limit = pLimit(AT_ONCE);
  let openAt = 0;

  return <Result>(work: () => Promise<Result>): Promise<Result> =>
    limit(async () => {
      while (performance.now() < openAt)
        await sleep(openAt - performance.now(), undefined, { signal: closing });
      closing.throwIfAborted();
      openAt = performance.now() + SPACING;
      return work().catch((error) => {
        const pause = error.cause instanceof ForgeError ? (error.cause.retryAfter ?? 0) : 0;
        openAt = Math.max(openAt, performance.now() + Math.min(pause, HOUR));
        throw error;
      });
    });
}

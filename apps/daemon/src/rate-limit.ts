import { MINUTE } from '@dymploy/core';
import type { FastifyRequest } from 'fastify';

const REMEMBERED_ADDRESSES = 10_000;

/**
 * Counts a request against a fixed window of one minute, and says whether it is over. 0 sets no limit.
 * The window is on monotonic time, so setting the clock neither lifts a limit nor prolongs it.
 */
export function perMinute(max: number, keyOf: (request: FastifyRequest) => string) {
  /** Oldest first. */
  const windows = new Map<string, { ends: number; count: number }>();
  return (request: FastifyRequest): boolean => {
    if (max === 0) return false;
    const [key, now] = [keyOf(request), performance.now()];
    let window = windows.get(key);
    if (!window || window.ends <= now) {
      window = { ends: now + MINUTE, count: 0 };
      windows.delete(key);
      windows.set(key, window);
      if (windows.size > REMEMBERED_ADDRESSES) windows.delete(windows.keys().next().value as string);
    }
    return ++window.count > max;
  };
}

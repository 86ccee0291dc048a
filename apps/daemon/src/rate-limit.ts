import { MINUTE } from '@dymploy/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const REMEMBERED_ADDRESSES = 10_000;

/** Counts a request against a fixed window of one minute, and says whether it is over. 0 sets no limit. */
export function perMinute(
  server: FastifyInstance,
  max: number,
  keyGenerator: (request: FastifyRequest) => string,
) {
  const options = { max, keyGenerator, timeWindow: MINUTE, cache: REMEMBERED_ADDRESSES };
  const count = server.createRateLimit(options);
  return async (request: FastifyRequest, { increment = true } = {}): Promise<boolean> => {
    if (max === 0) return false;
    const result = await count(request, { increment });
    // A window that seems longer than a minute means that the clock was set back, which must lock no one out.
    return !result.isAllowed && result.isExceeded && result.ttl <= MINUTE;
  };
}

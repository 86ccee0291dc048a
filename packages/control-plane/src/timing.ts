import { MINUTE, SECOND } from '@dymploy/core';

export type Timing = typeof TIMING;

/** In milliseconds. */
export const TIMING = {
  handshake: 10 * SECOND,
  write: 5 * SECOND,
  heartbeat: 20 * SECOND,
  silence: MINUTE,
  snapshot: 15 * SECOND,
  inventory: 10 * MINUTE,
  gathering: 30 * SECOND,
  command: 20 * SECOND,
  watch: SECOND,
  firstRetry: SECOND,
  /** A connection that lasted this long starts the retries afresh. */
  steady: MINUTE,
};

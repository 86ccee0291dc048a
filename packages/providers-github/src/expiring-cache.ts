import { SECOND, unlessAborted } from '@dymploy/core';

export interface Expiring<Value> {
  value: Value;
  /** Unix milliseconds, as GitHub states them: a token also ages while this machine sleeps. */
  until: number;
}

/** GitHub may refuse a token in its first seconds, and asking for another would start them again. */
const SETTLING_TIME = 10 * SECOND;

/** Callers that ask together share one load, which none of them can cancel for the others. */
export function expiringCache<Value>() {
  const entries = new Map<string, { value: Promise<Value>; since: number; until: number }>();

  function start(key: string, load: () => Promise<Expiring<Value>>): Promise<Value> {
    const value = load().then(
      (loaded) => {
        entry.until = loaded.until;
        return loaded.value;
      },
      (error) => {
        entry.until = 0;
        throw error;
      },
    );
    const entry = { value, since: Date.now(), until: Number.POSITIVE_INFINITY };
    entries.set(key, entry);
    return value;
  }

  return {
    get(key: string, signal: AbortSignal, load: () => Promise<Expiring<Value>>): Promise<Value> {
      const entry = entries.get(key);
      return unlessAborted(entry && Date.now() < entry.until ? entry.value : start(key, load), signal);
    },
    distrust(key: string): void {
      const entry = entries.get(key);
      if (entry) entry.until = Math.min(entry.until, entry.since + SETTLING_TIME);
    },
  };
}

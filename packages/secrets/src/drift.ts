import { type Logger, MINUTE, messageOf, SECOND, type SecretsDrift } from '@dymploy/core';
import { type Fingerprint, openFingerprints } from './fingerprints.ts';
import { fetchSecrets, type SecretsSource } from './source.ts';

const FRESH_FOR = 5 * MINUTE;
const FETCH_LIMIT = 10 * SECOND;

export interface DriftOptions {
  /** Holds the key and the fingerprints. */
  folder: string;
  logger: Logger;
  findSource(target: string): SecretsSource | undefined;
}

/** Tells whether each target's source still gives what was last delivered. It never applies anything. */
export interface DriftMonitor {
  /** Notes what went live on a target; `undefined` for a deployment without secrets. */
  delivered(target: string, secrets: Uint8Array | undefined): Promise<void>;
  /** Answers from memory, and starts the comparisons that are due. */
  report(): SecretsDrift[];
  close(): Promise<void>;
}

interface Comparison {
  state: SecretsDrift['state'];
  checked_at: string;
  /** Monotonic. */
  staleAt: number;
}

export async function openDriftMonitor({ folder, logger, findSource }: DriftOptions): Promise<DriftMonitor> {
  const fingerprints = await openFingerprints(folder);
  // Keyed by the fingerprint itself, so a comparison that a delivery overtook is never seen.
  const comparisons = new WeakMap<Fingerprint, Comparison>();
  const fetching = new Map<string, Promise<unknown>>();
  const closing = new AbortController();
  const note = (fingerprint: Fingerprint, state: Comparison['state']) =>
    comparisons.set(fingerprint, {
      state,
      checked_at: new Date().toISOString(),
      staleAt: performance.now() + FRESH_FOR,
    });

  async function compare(target: string, source: SecretsSource, fingerprint: Fingerprint): Promise<void> {
    try {
      const timeout = Math.min(source.timeout, FETCH_LIMIT);
      const secrets = await fetchSecrets({ ...source, timeout }, { logger, signal: closing.signal });
      note(fingerprint, fingerprints.hmacOf(target, secrets) === fingerprint.hmac ? 'current' : 'changed');
    } catch (error) {
      if (!closing.signal.aborted) logger.warn({ target, error: messageOf(error) }, 'cannot compare secrets');
      note(fingerprint, 'unavailable');
    } finally {
      fetching.delete(target);
    }
  }

  function reportOn([target, fingerprint]: [string, Fingerprint]): SecretsDrift[] {
    const source = findSource(target);
    if (!source) return [];
    const last = comparisons.get(fingerprint);
    const due = !last || last.staleAt < performance.now();
    if (due && !fetching.has(target)) fetching.set(target, compare(target, source, fingerprint));
    const result = last ? { state: last.state, checked_at: last.checked_at } : { state: 'checking' as const };
    return [{ target, deployed_at: fingerprint.deployed_at, ...result }];
  }

  return {
    delivered: (target, secrets) =>
      fingerprints.set(
        target,
        secrets && { hmac: fingerprints.hmacOf(target, secrets), deployed_at: new Date().toISOString() },
      ),
    report: () => [...fingerprints.byTarget].sort(([a], [b]) => (a < b ? -1 : 1)).flatMap(reportOn),
    async close() {
      closing.abort(new Error('dymploy is stopping'));
      await Promise.all(fetching.values());
    },
  };
}

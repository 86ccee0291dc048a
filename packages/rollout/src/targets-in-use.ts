import type { Repository } from '@dymploy/core';
import { runsOf } from './history.ts';
import { keptVersion } from './kept.ts';
import type { LedgerEntry } from './ledger.ts';
import type { Services } from './services.ts';

/**
 * What a command means when it names no target, in the order of the newest plans. A target is out of use once
 * the configuration has dropped it, or the newest plan of the ref that it last got.
 */
export async function targetsInUse(services: Services, repository: Repository): Promise<LedgerEntry[]> {
  const latest = [];
  for (const entry of await services.ledger.list(repository)) {
    const [run] = runsOf(entry.history).sort((a, b) => b.order - a.order);
    if (!run || !services.findTarget(entry.target)) continue;
    const version = await keptVersion(services, run, entry.target).catch(() => undefined);
    latest.push({ entry, run, names: version?.plan.targets.map(({ name }) => name) });
  }
  const newestFirst = latest.sort((a, b) => b.run.order - a.run.order);
  const order = newestFirst.flatMap(({ entry, names }) => names ?? entry.target);
  return newestFirst
    .filter(({ entry, run }) => {
      const newest = newestFirst.find((other) => other.run.revision.ref === run.revision.ref);
      return newest?.names?.includes(entry.target) ?? true;
    })
    .map(({ entry }) => entry)
    .sort((a, b) => order.indexOf(a.target) - order.indexOf(b.target));
}

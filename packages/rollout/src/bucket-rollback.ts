import { counted, messageOf, repositoryName } from '@dymploy/core';
import { bucketKeys, markOf, planFor, removeFromBucket } from '@dymploy/deploy';
import type { RunContext } from '@dymploy/runner-contract';
import type { Delivery } from './delivery.ts';
import { failedRuns, type History, type Run } from './history.ts';
import { openKept } from './kept.ts';
import type { Services } from './services.ts';

type Restoring = Delivery & { history: History };

/** The keys that later runs added: those in none of the restored run and the kept ones before it. */
export async function newerObjects(services: Services, { name, run, history }: Restoring): Promise<string[]> {
  const keysOf = async ({ holder, revision }: Run) => {
    const { artifact, plan } = await openKept(services, holder.job, revision);
    return bucketKeys(artifact, planFor(plan, name).path);
  };
  const keysIfKept = (other: Run) =>
    keysOf(other).catch((error): string[] => {
      services.logger.warn({ target: name, error: messageOf(error) }, "cannot list a run's objects");
      return [];
    });

  const place = history.good.findIndex(({ job }) => job === run.job);
  const keys = new Set<string>();
  for (const later of [...failedRuns(history), ...history.good.slice(0, place)]) {
    for (const key of await keysIfKept(later)) keys.add(key);
  }
  for (const earlier of history.good.slice(place).filter((other) => other === run || !other.rolledBack)) {
    if (keys.size > 0)
      for (const key of await (earlier === run ? keysOf : keysIfKept)(earlier)) keys.delete(key);
  }
  return [...keys].sort();
}

/** After a bucket's rollback: lists the newer objects, or removes them. */
export async function settleNewerObjects(
  services: Services,
  restore: Restoring,
  prune: boolean,
  context: RunContext,
) {
  const { reporter, signal } = context;
  const bucket = restore.target.transport;
  if (bucket.kind === 'machine') return;
  const keys = await newerObjects(services, restore);
  if (keys.length === 0) return;
  const { name, run } = restore;
  if (prune) {
    await removeFromBucket({ bucket, owner: { mark: markOf(run.revision, name) }, keys, reporter, signal });
    return;
  }
  const remove = `dymploy rollback ${repositoryName(run.revision)} --target ${name} --to ${run.number} --prune`;
  reporter.log(`${counted(keys.length, 'newer object')} left in the bucket; to remove, use ${remove}`);
  reporter.log(keys.map((key) => `left ${key}`).join('\n'));
}

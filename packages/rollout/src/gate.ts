// Whether a run that a target allows may go there now.
import { type Repository, type Revision, repositoryName, shortCommit } from '@dymploy/core';
import { Refusal } from './admission.ts';
import type { RedeployTask } from './contract.ts';
import { newerLiveRun } from './history.ts';
import { readLocks } from './locks.ts';
import type { Services } from './services.ts';

/** Why the target is not to be deployed without a promotion; `undefined` if it is open. */
export async function holdReason(
  { store, findTarget }: Pick<Services, 'store' | 'findTarget'>,
  repository: Repository,
  name: string,
  approval?: RedeployTask['approval'],
): Promise<string | undefined> {
  const [lock] = await readLocks(store.db, repository, name);
  if (lock && lock.locked_at !== approval?.lifts[name]) {
    const unlock = `dymploy unlock ${repositoryName(repository)} --target ${name}`;
    return `${lock.locked_by} locked it (${lock.reason}), until a promotion or ${unlock}`;
  }
  return findTarget(name)?.config.approval && !approval ? 'it needs approval' : undefined;
}

export async function refuseGoingBack(
  { ledger }: Services,
  name: string,
  { order, revision }: { order: number; revision: Revision },
): Promise<void> {
  const live = newerLiveRun(await ledger.read(revision, name), order, revision.commit);
  if (!live) return;
  const newer = `#${live.number} (${shortCommit(live.revision.commit)})`;
  throw new Refusal(
    `target ${name} has the newer run ${newer}: use --force to put #${order} over it`,
    'conflict',
  );
}

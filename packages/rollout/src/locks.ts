import { type Repository, repositoryKey, repositoryName, type TargetLock, UserError } from '@dymploy/core';
import type { Database, Write } from '@dymploy/store';
import { existingTarget } from './admission.ts';
import type { Services } from './services.ts';

export async function readLocks(
  db: Database,
  repository?: Repository,
  target?: string,
): Promise<TargetLock[]> {
  let query = db
    .selectFrom('target_locks')
    .select(['name as repository', 'target', 'reason', 'locked_by', 'locked_at'])
    .orderBy('target_locks.repository')
    .orderBy('target');
  if (repository) query = query.where('target_locks.repository', '=', repositoryKey(repository));
  if (target) query = query.where('target', '=', target);
  return query.execute();
}

export function newLocks(
  repository: Repository,
  targets: string[],
  reason: string,
  by: string,
): TargetLock[] {
  const shared = { reason, locked_by: by, locked_at: new Date().toISOString() };
  return targets.map((target) => ({ repository: repositoryName(repository), target, ...shared }));
}

export function placeLocks({ store }: Services, repository: Repository, locks: TargetLock[]): Promise<void> {
  const rows = locks.map((lock) => ({
    ...lock,
    name: lock.repository,
    repository: repositoryKey(repository),
  }));
  return store.write(async (transaction) => {
    await transaction.replaceInto('target_locks').values(rows).execute();
  });
}

/** Only the lock placed at that time: one placed since is somebody's later decision. */
export async function liftLock(transaction: Write, repository: Repository, target: string, placedAt: string) {
  await transaction
    .deleteFrom('target_locks')
    .where('repository', '=', repositoryKey(repository))
    .where('target', '=', target)
    .where('locked_at', '=', placedAt)
    .execute();
}

export async function lock(
  services: Services,
  repository: Repository,
  { target, reason, by }: { target?: string; reason: string; by: string },
): Promise<TargetLock[]> {
  if (target) existingTarget(services, target);
  const targets = target ? [target] : (await services.ledger.list(repository)).map((entry) => entry.target);
  if (targets.length === 0) {
    const name = repositoryName(repository);
    throw new UserError(`${name} has not been deployed yet: name the target with --target`, 'not_found');
  }
  const locks = newLocks(repository, targets, reason, by);
  await placeLocks(services, repository, locks);
  return locks;
}

export function unlock(services: Services, repository: Repository, { target }: { target?: string }) {
  return services.store.write(async (transaction) => {
    const locks = await readLocks(transaction, repository, target);
    // A lock may outlive its target.
    if (target && locks.length === 0) existingTarget(services, target);
    for (const lifted of locks) await liftLock(transaction, repository, lifted.target, lifted.locked_at);
    return locks;
  });
}

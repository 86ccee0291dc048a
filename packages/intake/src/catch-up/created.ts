import type { Repository } from '@dymploy/core';
import { judge } from '@dymploy/policy';
import { type Admission, forgeNamed } from '../admission.ts';
import { createBudget } from '../budget.ts';
import { LISTING_BUDGET } from './poll.ts';
import { readRepository } from './repositories.ts';

/**
 * A repository's first listing has nothing to be compared with, so refs that were created without a name are
 * found by their commits, and left for catch-up to build.
 */
export async function oweCreatedRefs<Input>(
  admission: Admission<Input>,
  repository: Repository,
  created: string[],
): Promise<void> {
  const { store, memory, closing } = admission;
  if (created.length === 0 || (await readRepository(store.db, repository)).rules !== null) return;
  const { provider } = forgeNamed(admission.forges(), repository.provider);
  const tips = await createBudget(LISTING_BUDGET, closing)((signal) => provider.listRefs(repository, signal));
  const surplus = new Map<string, number>();
  for (const commit of created) surplus.set(commit, (surplus.get(commit) ?? 0) - 1);
  const found = [...tips].filter(([, commit]) => surplus.has(commit));
  for (const [, commit] of found) surplus.set(commit, (surplus.get(commit) ?? 0) + 1);
  await store.write(async (write) => {
    for (const [ref, commit] of found) {
      const place = { ...repository, ref };
      // With more refs at a commit than were created there, one is old, and an old tag must not be deployed.
      if (surplus.get(commit) === 0 && judge(admission.rules(), place).allowed) memory.owe(write, place);
    }
  });
}

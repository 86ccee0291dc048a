import { join } from 'node:path';
import type { Config } from '@dymploy/config';
import { silentLogger } from '@dymploy/core';
import { createRollouts, type Rollouts } from '@dymploy/rollout';
import { openStore } from '@dymploy/store';
import { connectTargets } from '../targets.ts';

/** Deployments with a ledger that lasts for one trial. The caller removes `stateDir`. */
export async function withTrialRollouts<Result>(
  { config, stateDir, artifactsDir }: { config: Config; stateDir: string; artifactsDir: string },
  work: (rollouts: Rollouts) => Promise<Result>,
): Promise<Result> {
  const targets = await connectTargets(config);
  const store = await openStore(join(stateDir, 'jobs.db'));
  try {
    const rollouts = await createRollouts({
      store,
      artifactsDir,
      secretsDir: join(stateDir, 'secrets'),
      logger: silentLogger,
      findTarget: (name) => targets.get(name),
    });
    return await work(rollouts).finally(() => rollouts.close());
  } finally {
    await store.close();
  }
}

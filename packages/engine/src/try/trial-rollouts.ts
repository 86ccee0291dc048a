import { join } from 'node:path';
import type { Config } from '@dymploy/config';
import { silentLogger } from '@dymploy/core';
import { createRollouts, type Rollouts } from '@dymploy/rollout';
import { openStore } from '@dymploy/store';
import type { Layout } from '../layout.ts';
import { connectTargets } from '../targets.ts';
import { askingDaemon, daemonData } from './daemon-leave.ts';

interface TrialPlace {
  config: Config;
  stateDir: string;
  out: Layout;
  user?: string;
}

/** Deployments with a ledger that lasts for one trial. The caller removes `stateDir`. */
export async function withTrialRollouts<Result>(
  { config, stateDir, out, user }: TrialPlace,
  work: (rollouts: Rollouts) => Promise<Result>,
): Promise<Result> {
  const targets = await connectTargets(config);
  const data = await daemonData(config);
  const store = await openStore(join(stateDir, 'jobs.db'));
  try {
    const rollouts = await createRollouts({
      store,
      artifactsDir: out.artifacts,
      turnsDir: (data ?? out).turns,
      secretsDir: join(stateDir, 'secrets'),
      logger: silentLogger,
      findTarget: (name) => targets.get(name),
      askLeave: askingDaemon(config, data, user),
    });
    return await work(rollouts).finally(() => rollouts.close());
  } finally {
    await store.close();
  }
}

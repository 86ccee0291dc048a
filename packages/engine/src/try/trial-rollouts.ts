import { join } from 'node:path';
import { ConnectionError, createClient } from '@dymploy/client';
import type { Config } from '@dymploy/config';
import { messageOf, repositoryName, silentLogger, UserError } from '@dymploy/core';
import { createRollouts, type RolloutOptions, type Rollouts } from '@dymploy/rollout';
import { openStore } from '@dymploy/store';
import { connectTargets } from '../targets.ts';

interface TrialPlace {
  config: Config;
  stateDir: string;
  artifactsDir: string;
  user?: string;
}

/** Deployments with a ledger that lasts for one trial. The caller removes `stateDir`. */
export async function withTrialRollouts<Result>(
  { config, stateDir, artifactsDir, user }: TrialPlace,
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
      askLeave: askingDaemon(config.control_socket, user),
    });
    return await work(rollouts).finally(() => rollouts.close());
  } finally {
    await store.close();
  }
}

/** The locks and the history are the daemon's. One that is there but cannot be asked counts as a no. */
function askingDaemon(socket: string, user: string | undefined): RolloutOptions['askLeave'] {
  const daemon = createClient({ socket }, { user });
  return async (repository, target, { dryRun }) => {
    await daemon.trial({ repo: repositoryName(repository), target, dry_run: dryRun }).catch((error) => {
      if (!(error instanceof ConnectionError)) throw new UserError(`the daemon refuses: ${messageOf(error)}`);
      if (error.problem === 'absent') return;
      throw new UserError(`cannot ask whether target ${target} is locked: ${error.message}`);
    });
  };
}

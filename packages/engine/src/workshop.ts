import { type Caches, createCaches } from '@dymploy/caches';
import { createWorkingCopies, type WorkingCopies } from '@dymploy/checkout';
import type { Logger } from '@dymploy/core';
import { createStepHistory, type StepHistory } from '@dymploy/pipeline';
import { createRollouts, type Rollouts } from '@dymploy/rollout';
import type { BuildBackend } from '@dymploy/runner-contract';
import type { Store } from '@dymploy/store';
import { chooseRunner, reapingFirst } from './backends.ts';
import type { Layout } from './layout.ts';
import type { PluggedRunner } from './plugins/run.ts';
import type { Wiring } from './wiring.ts';

/** Everything that the work of a job needs. */
export interface Workshop {
  layout: Layout;
  wiring(): Wiring;
  backend: BuildBackend | undefined;
  plugged: PluggedRunner | undefined;
  copies: WorkingCopies;
  caches: Caches;
  history: StepHistory;
  rollouts: Rollouts;
}

export async function openWorkshop(
  layout: Layout,
  wiring: () => Wiring,
  store: Store,
  logger: Logger,
): Promise<Workshop> {
  const { backend, plugged } = await chooseRunner(wiring().config, layout);
  return {
    layout,
    wiring,
    backend: backend && reapingFirst(backend),
    plugged,
    copies: createWorkingCopies(layout.repos),
    caches: createCaches(layout.cache),
    history: createStepHistory(store),
    rollouts: await createRollouts({
      store,
      logger,
      artifactsDir: layout.artifacts,
      secretsDir: layout.secrets,
      turnsDir: layout.turns,
      findTarget: (name) => wiring().targets.get(name),
    }),
  };
}

import type { Repository } from '@dymploy/core';
import { coversRepository } from '@dymploy/policy';
import type { RunContext } from '@dymploy/runner-contract';
import { openDriftMonitor } from '@dymploy/secrets';
import { asJobFailure, checkScope, secretsSourceOf } from './admission.ts';
import type { DeployTask, RolloutOptions, Rollouts, Scope } from './contract.ts';
import { deploySelected } from './deploy.ts';
import { grantLeave } from './leave.ts';
import { createLedger } from './ledger.ts';
import { lock, placeLocks, readLocks, unlock } from './locks.ts';
import { planPromotion, redeploy } from './redeploy.ts';
import { listReleases, sparedJobs } from './releases.ts';
import { planRetry } from './retry.ts';
import { rollBack } from './rollback.ts';
import { planRollback } from './rollback-plan.ts';
import { planSecrets, runLiveSecrets, runSecrets } from './secrets-job.ts';
import { type Selected, select } from './select.ts';
import type { Services } from './services.ts';
import { sweep } from './sweep.ts';

export async function createRollouts(options: RolloutOptions): Promise<Rollouts> {
  const { store, secretsDir, logger } = options;
  const findSource = (name: string) => secretsSourceOf(options.findTarget(name));
  const allows = (name: string, repository: Repository) =>
    coversRepository(options.findTarget(name)?.config.allow ?? [], repository);
  const drift = await openDriftMonitor({ folder: secretsDir, logger, findSource, allows });
  const services: Services = { ...options, drift, ledger: createLedger(store) };

  return {
    sweep: (repository, context) => sweep(services, repository, context),
    select: (request, context) => inJob(select(services, request, context)),
    deploy: (selection, built, context) =>
      deploySelected(services, selection as Selected, built ?? {}, context).finally(selection.close),
    run: (task, scope, context) => inJob(runTask(services, task, scope, context)),
    runSecrets: (request, context) => inJob(runSecrets(services, request, context)),

    planRetry: (earlier, settings) => planRetry(services, earlier, settings),
    planPromotion: (earlier, settings) => planPromotion(services, earlier, settings),
    planRollback: (repository, settings) => planRollback(services, repository, settings),
    planSecrets: (repository) => planSecrets(services, repository),
    async queued(task, repository) {
      if (task.kind === 'rollback') await placeLocks(services, repository, task.locks);
    },

    releases: (repository) => listReleases(services, repository),
    lock: (repository, settings) => lock(services, repository, settings),
    unlock: (repository, settings) => unlock(services, repository, settings),
    locks: () => readLocks(store.db),
    grantLeave: (repository, target, { dryRun }) => grantLeave(services, repository, target, dryRun),
    drift: drift.report,
    sparedJobs: () => sparedJobs(store.db),
    close: drift.close,
  };
}

async function runTask(
  services: Services,
  task: DeployTask,
  scope: Scope,
  context: RunContext,
): Promise<number> {
  checkScope(task.targets, scope.allowedTargets);
  if (task.kind === 'rollback') return rollBack(services, task, scope.revision, context);
  if (task.kind === 'secrets') return runLiveSecrets(services, task, scope.revision, context);
  return redeploy(services, task, scope.revision, context);
}

function inJob<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((error) => Promise.reject(asJobFailure(error)));
}

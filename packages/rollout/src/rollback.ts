import { type Repository, shortCommit, UserError } from '@dymploy/core';
import type { RunContext } from '@dymploy/runner-contract';
import { admit } from './admission.ts';
import { settleNewerObjects } from './bucket-rollback.ts';
import type { RollbackTask } from './contract.ts';
import { deliver } from './deliver.ts';
import type { Delivery } from './delivery.ts';
import { fanOut, type TargetResult } from './fan-out.ts';
import { failedRuns, type History } from './history.ts';
import { keptVersion, openKept } from './kept.ts';
import { placeLocks } from './locks.ts';
import type { Services } from './services.ts';
import { inTurn, turnOn } from './turns.ts';

export interface Restore extends Delivery {
  rollback: NonNullable<Delivery['rollback']>;
  history: History;
}

export async function rollBack(
  services: Services,
  task: RollbackTask,
  repository: Repository,
  context: RunContext,
) {
  await placeLocks(services, repository, task.locks);
  const restores = new Map<string, Restore>();
  for (const name of task.targets) {
    restores.set(name, await prepareRestore(services, repository, name, task.restores[name]));
  }
  const maxParallel = Math.min(...[...restores.values()].map(({ plan }) => plan.max_parallel));

  async function restoreOn(name: string, own: RunContext): Promise<TargetResult> {
    const prepared = restores.get(name) as Restore;
    const { run, plan } = prepared;
    const restore = {
      ...prepared,
      takeOver: task.takeOver,
      target: admit(services, name, run.revision, plan),
    };
    own.reporter.log(`rolling ${name} back to run #${run.number} (${shortCommit(run.revision.commit)})`);
    const { failure } = await deliver(services, restore, own);
    if (failure) return failure;
    await settleNewerObjects(services, restore, task.prune, own);
    own.reporter.log(`rolled back; pushes to ${name} are held until dymploy promote or dymploy unlock`);
    return 'succeeded';
  }

  return fanOut({ targets: task.targets, maxParallel }, context, (name, own) =>
    inTurn(services, turnOn(repository, name), own, () => restoreOn(name, own)),
  );
}

/** Only a run that was good on this target can be restored, so a rollback never gets around an approval. */
export async function prepareRestore(
  services: Services,
  repository: Repository,
  name: string,
  job: string | undefined,
): Promise<Restore> {
  const history = await services.ledger.read(repository, name);
  const run = history.good.find((good) => good.job === job);
  if (!run) throw new UserError(`the run of job ${job} is no longer kept for target ${name}`, 'not_found');
  const { plan: kept } = await keptVersion(services, run, name);
  const newest = await newestRollbackSteps(services, history, name);
  // Those steps were written for their own plan's variables and secrets.
  const plan = { ...kept, env: { ...newest?.env, ...kept.env }, secrets: kept.secrets || !!newest?.secrets };
  const target = admit(services, name, run.revision, plan);
  const artifact = plan.release
    ? undefined
    : (await openKept(services, run.holder.job, run.revision)).artifact;
  return { name, target, run, artifact, history, plan, rollback: { steps: newest?.rollback_steps } };
}

/** The plan that first brings them may be the very one that failed. */
async function newestRollbackSteps(services: Services, history: History, name: string) {
  for (const run of [history.good[0], failedRuns(history)[0]]) {
    const plan = run && (await keptVersion(services, run, name).catch(() => undefined))?.plan;
    if (plan?.rollback_steps.length) return plan;
  }
  return undefined;
}

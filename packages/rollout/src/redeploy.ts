// Promotions and artifact-only retries: a kept artifact goes to some of its targets.
import { copyArtifact } from '@dymploy/artifact';
import { type Revision, runName, type TargetOutcome, UserError } from '@dymploy/core';
import { planFor } from '@dymploy/deploy';
import type { RunContext } from '@dymploy/runner-contract';
import { admit } from './admission.ts';
import type { EarlierJob, PromotionOptions, RedeployTask } from './contract.ts';
import { ship } from './deploy.ts';
import { holdReason, refuseGoingBack } from './gate.ts';
import { folderOf, type Kept, openKept } from './kept.ts';
import { readLocks } from './locks.ts';
import type { Services } from './services.ts';

export async function planPromotion(
  services: Services,
  { job, revision }: EarlierJob,
  { target, force, by }: PromotionOptions,
): Promise<RedeployTask> {
  const { artifact_job: source, targets: outcomes = [] } = job.details ?? {};
  // One that already succeeded there can be named too, as after a rollback that was a mistake.
  const promotable = ({ name, state }: TargetOutcome) =>
    target ? name === target && (state === 'held' || state === 'succeeded') : state === 'held';
  const targets = outcomes.filter(promotable).map(({ name }) => name);
  if (!source || targets.length === 0) {
    const states =
      outcomes.map(({ name, state }) => `${name}: ${state}`).join(', ') || 'it has reached no target';
    throw new UserError(`${runName(job)} is not held for ${target ?? 'any target'} (${states})`, 'conflict');
  }
  const locks = await readLocks(services.store.db, revision);
  const lifts = Object.fromEntries(locks.map((lock) => [lock.target, lock.locked_at]));
  const task: RedeployTask = { kind: 'promote', source, targets, force, approval: { by, lifts } };
  await verifyRedeploy(services, task, revision);
  return task;
}

export async function verifyRedeploy(
  services: Services,
  task: RedeployTask,
  revision: Revision,
): Promise<Kept> {
  const kept = await openKept(services, task.source, revision);
  for (const name of task.targets) {
    admit(services, name, revision, planFor(kept.plan, name));
    if (task.force || (await holdReason(services, revision, name, task.approval))) continue;
    await refuseGoingBack(services, name, { order: kept.build.order, revision });
  }
  return kept;
}

export async function redeploy(
  services: Services,
  task: RedeployTask,
  revision: Revision,
  context: RunContext,
) {
  const { targets, force, takeOver, approval } = task;
  const { job, reporter } = context;
  const kept = await verifyRedeploy(services, task, revision);
  reporter.log(
    `using the artifact of run #${kept.build.number}${approval ? `, promoted by ${approval.by}` : ''}`,
  );
  const artifact = await copyArtifact(kept.artifact, folderOf(services, job.id), job.id);
  return ship(
    services,
    { ...kept, artifact, revision, targets, excluded: [], force, takeOver, approval },
    context,
  );
}

import { type Job, repositoryKey, runName } from '@dymploy/core';
import type { NewJob } from '@dymploy/queue';
import { checkScope, type Planned } from '@dymploy/rollout';
import { inheritedClaim } from '../control-plane/inherited-claim.ts';
import { allowedTargetsOf, type JobInput, newJob } from '../job-input.ts';
import type { Parts } from '../parts.ts';
import { ignoreFinished } from '../reload.ts';

/** Queues work on an earlier run. */
export async function queuePlanned(parts: Parts, kind: string, { task, revision }: Planned): Promise<Job> {
  const { origin, allowedTargets } = await inheritedClaim(parts, task);
  return queueTask(parts, kind, { revision, allowedTargets, work: { type: 'deploy', task } }, { origin });
}

export async function queueTask(
  parts: Parts,
  kind: string,
  input: JobInput & { work: { type: 'deploy' } },
  extras: Partial<NewJob<JobInput>>,
): Promise<Job> {
  const { revision, work } = input;
  // Refused here too, or a rollback that cannot run would still lock its targets and abort a build.
  checkScope(work.task.targets, allowedTargetsOf(input, parts.workshop.wiring().config));
  const urgent = work.task.kind === 'rollback';
  // Two promotions of one ref may be for different targets.
  const distinct = work.task.kind === 'promote';
  const job = await parts.intake.admit(revision, newJob(kind, input, { ...extras, urgent, distinct }));
  await parts.workshop.rollouts.queued(work.task, revision);
  if (urgent) await makeWayFor(parts, job, repositoryKey(revision));
  return job;
}

/** A job that has begun to deploy is left to finish: cutting it off could leave the target worse. */
async function makeWayFor({ queue }: Parts, rollback: Job, repository: string): Promise<void> {
  const building = queue.active().find(({ job, input }) => {
    const isBuilding = job.state === 'running' && input.work.type === 'build' && !job.details;
    return isBuilding && repositoryKey(input.revision) === repository;
  });
  if (!building) return;
  await queue
    .abort(building.job.id, `making way for the rollback ${runName(rollback)}`)
    .catch(ignoreFinished);
}

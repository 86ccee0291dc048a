import {
  type Job,
  parseRepositoryName,
  type RollbackPlan,
  repositoryKey,
  runName,
  UserError,
} from '@dymploy/core';
import type { Caller } from '../audit.ts';
import type { Parts } from '../parts.ts';
import { queuePlanned } from './deploy-tasks.ts';
import { audited, findJobWithInput, findRepository, nameOf } from './support.ts';

export interface OnTargets {
  repo: string;
  target?: string;
}

export interface RollbackRequest extends OnTargets {
  to?: number;
  dry_run?: boolean;
  prune?: boolean;
}

export interface TrialRequest extends Required<OnTargets> {
  dry_run?: boolean;
}

export function releaseOperations(parts: Parts) {
  const { rollouts } = parts.workshop;

  async function rollback(
    request: RollbackRequest,
    by: string,
  ): Promise<{ plans: RollbackPlan[]; job?: Job }> {
    const { repo, target, to, prune = false } = request;
    const { plans, ...planned } = await rollouts.planRollback(findRepository(parts, repo), {
      target,
      to,
      prune,
      by,
    });
    return { plans, job: request.dry_run ? undefined : await queuePlanned(parts, 'rollback', planned) };
  }

  async function promote(id: string, options: { target?: string; force: boolean; by: string }): Promise<Job> {
    const { job, revision, work } = await findJobWithInput(parts, id);
    const earlier = { job, revision, task: work.type === 'deploy' ? work.task : undefined };
    return queuePlanned(parts, 'promote', { revision, task: await rollouts.planPromotion(earlier, options) });
  }

  async function grantTrial({ repo, target, dry_run = false }: TrialRequest): Promise<void> {
    // A trial may run under a provider that is not configured.
    const repository = parseRepositoryName(repo) ?? findRepository(parts, repo);
    const key = repositoryKey(repository);
    const busy = parts.queue
      .active()
      .find(({ job, input }) => job.state === 'running' && repositoryKey(input.revision) === key);
    if (busy) throw new UserError(`${runName(busy.job)} is running: wait for it, or abort it`, 'conflict');
    await rollouts.grantLeave(repository, target, { dryRun: dry_run });
  }

  return {
    trial: (request: TrialRequest, caller: Caller) =>
      request.dry_run
        ? grantTrial(request)
        : audited(parts, { caller, action: 'trial deployment', fields: { ...request } }, () =>
            grantTrial(request),
          ),

    releases: async (repo: string | undefined) =>
      rollouts.releases(repo ? findRepository(parts, repo) : undefined),

    rollback(request: RollbackRequest, caller: Caller) {
      const work = () => rollback(request, nameOf(caller));
      const more = ({ job }: Awaited<ReturnType<typeof work>>) => ({ job: job?.id, commit: job?.commit });
      return request.dry_run
        ? work()
        : audited(parts, { caller, action: 'rollback', fields: { ...request }, more }, work);
    },

    promote: (id: string, { target, force = false }: { target?: string; force?: boolean }, caller: Caller) =>
      audited(
        parts,
        {
          caller,
          action: 'promote',
          fields: { job: id, target, force },
          more: (job: Job) => ({ new_job: job.id }),
        },
        () => promote(id, { target, force, by: nameOf(caller) }),
      ),

    lock: ({ repo, target, reason }: OnTargets & { reason?: string }, caller: Caller) =>
      audited(parts, { caller, action: 'lock', fields: { repo, target, reason } }, async () =>
        rollouts.lock(findRepository(parts, repo), {
          target,
          reason: reason?.trim() || 'locked by hand',
          by: nameOf(caller),
        }),
      ),

    unlock: ({ repo, target }: OnTargets, caller: Caller) =>
      audited(parts, { caller, action: 'unlock', fields: { repo, target } }, async () =>
        rollouts.unlock(findRepository(parts, repo), { target }),
      ),
  };
}

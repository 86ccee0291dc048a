import { type Revision, repositoryName } from '@dymploy/core';
import type { NewJob } from '@dymploy/queue';
import type { DeployTask } from '@dymploy/rollout';

/** What is stored with a job so that it can run, also after a restart. */
export interface JobInput {
  revision: Revision;
  work: Work;
  /** Set by the control plane for an application's job or a revoked one's push, and kept through retries, promotions and rollbacks. */
  allowedTargets?: string[];
}

export type Work =
  /** `repeats` is the number of the run that an unforced retry builds again, which must not replace a newer one. */
  | { type: 'build'; params: Record<string, unknown>; repeats?: number }
  /** Secrets by the manifest of the job's commit. */
  | { type: 'secrets' }
  | { type: 'deploy'; task: DeployTask };

export function newJob(
  kind: string,
  input: JobInput,
  extras: Partial<NewJob<JobInput>> = {},
): NewJob<JobInput> {
  const { revision } = input;
  return {
    name: repositoryName(revision),
    kind,
    ref: revision.ref,
    commit: revision.commit,
    input,
    ...extras,
  };
}

/** These kinds only rehearse: they build nothing, so they say nothing about the commit. */
export function isRehearsal(kind: string): boolean {
  return kind === 'dryrun' || kind === 'clone';
}

import type { Config } from '@dymploy/config';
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
  /**
   * `runner` is the kind that `params` were written for. `repeats` is the number of the run that an unforced
   * retry builds again, which must not replace a newer one.
   */
  | { type: 'build'; runner: string; params: Record<string, unknown>; repeats?: number }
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

export function buildWork({ runner }: Config): Work & { type: 'build' } {
  return { type: 'build', runner: runner.kind, params: runner.params };
}

/** An operator who left a runner, the host runner above all, wants nothing more to run on it. */
export function currentKind(kind: string, work: Work, { runner }: Config): string {
  return work.type !== 'build' || isRehearsal(kind) || isRehearsal(runner.kind) ? kind : runner.kind;
}

/** The targets that both the job and the server's current `allowed_targets` leave open; `undefined` is all. */
export function allowedTargetsOf(
  { allowedTargets: own }: JobInput,
  { runner }: Config,
): string[] | undefined {
  const server = runner.params.allowed_targets;
  if (!Array.isArray(server)) return own;
  return own ? own.filter((name) => server.includes(name)) : server;
}

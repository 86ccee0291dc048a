import { type Revision, UserError } from '@dymploy/core';
import { keyPrefix, planFor, type TargetPlan } from '@dymploy/deploy';
import type { DeployPlan } from '@dymploy/manifest';
import { judge } from '@dymploy/policy';
import { EXIT, JobFailure } from '@dymploy/runner-contract';
import { fetchSecrets, type SecretsSource } from '@dymploy/secrets';
import type { Target } from './contract.ts';
import type { Services } from './services.ts';

const MACHINE_KEYS = [
  'release',
  'steps',
  'check',
  'after',
  'steps_undo',
  'finally',
  'rollback_steps',
  'secrets',
  'secrets_steps',
] as const;

/** A `UserError` for a request, and exit 4 for a job. */
export class Refusal extends UserError {}

/** The target as it is configured now, if it allows the revision and suits the plan. */
export function admit(services: Services, name: string, revision: Revision, plan: TargetPlan): Target {
  const target = allowingTarget(services, name, revision);
  const mismatch =
    target.transport.kind === 'machine' ? mismatchWithMachine(plan, target) : mismatchWithBucket(plan);
  if (mismatch) throw new Refusal(`target ${name} ${mismatch}`, 'unprocessable');
  return target;
}

export function allowingTarget(services: Services, name: string, revision: Revision): Target {
  const target = existingTarget(services, name);
  const verdict = judge(target.config.allow, revision);
  if (verdict.allowed) return target;
  throw new Refusal(
    `target ${name} does not allow this (targets.${name}.allow): ${verdict.reason}`,
    'forbidden',
  );
}

export function existingTarget({ findTarget }: Pick<Services, 'findTarget'>, name: string): Target {
  const target = findTarget(name);
  if (target) return target;
  throw new Refusal(`there is no target ${name} in the server's configuration`, 'not_found');
}

/** What goes to one would be live on the other, whatever its lock or approval. A release folder guards itself. */
export function refuseSharedBucketPath({ findTarget }: Services, plan: DeployPlan): void {
  const owners = new Map<string, string>();
  for (const { name } of plan.targets) {
    const place = bucketPlace(findTarget(name), planFor(plan, name));
    if (!place) continue;
    const other = owners.get(place);
    if (other)
      throw new Refusal(`targets ${other} and ${name} are one place in one bucket: give each its own path`);
    owners.set(place, name);
  }
}

export function bucketPlace(target: Target | undefined, { path }: TargetPlan): string | undefined {
  const config = target?.config;
  return config?.kind === 's3'
    ? `${new URL(config.endpoint).origin}/${config.bucket}/${keyPrefix(path)}`
    : undefined;
}

export function checkScope(names: string[], allowedTargets: string[] | undefined): void {
  const outside = allowedTargets && names.find((name) => !allowedTargets.includes(name));
  if (outside) {
    throw new UserError(
      `target ${outside} is outside this job's allowed targets: [${allowedTargets.join(', ')}]`,
      'forbidden',
    );
  }
}

export function secretsSourceOf(target: Target | undefined): SecretsSource | undefined {
  return target?.config.kind === 'ssh' ? target.config.secrets : undefined;
}

export function secretsFetcher(target: Target, { logger }: Services) {
  const source = secretsSourceOf(target);
  return source && ((signal: AbortSignal) => fetchSecrets(source, { logger, signal }));
}

export function asJobFailure(error: unknown): unknown {
  return error instanceof Refusal ? new JobFailure(EXIT.refused, error.message) : error;
}

export const NO_SECRETS_SOURCE = "has no secrets source: give it one in the server's configuration";

function mismatchWithMachine(plan: TargetPlan, target: Target): string | undefined {
  if (!plan.steps.length && !plan.release)
    return 'is a machine, so the manifest needs deploy.steps or deploy.release';
  if (plan.path) return 'is a machine, and path is only for buckets: remove it';
  if (plan.secrets && !secretsSourceOf(target)) return `${NO_SECRETS_SOURCE}, or remove deploy.secrets`;
  return undefined;
}

function mismatchWithBucket(plan: TargetPlan): string | undefined {
  const isSet = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const keys = MACHINE_KEYS.filter((key) => isSet(plan[key])).map((key) => `deploy.${key}`);
  return keys.length ? `is a bucket, which runs no commands: remove ${keys.join(', ')}` : undefined;
}

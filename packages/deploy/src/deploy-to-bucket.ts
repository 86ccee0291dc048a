import type { Artifact } from '@dymploy/artifact';
import type { RunContext } from '@dymploy/runner-contract';
import type { Bucket } from './bucket/bucket.ts';
import { type Publication, publishToBucket } from './bucket/publish.ts';
import type { Outcome, TargetState } from './deployment.ts';
import { explained, failureOf } from './failure.ts';
import type { TargetPlan } from './target-plan.ts';

export interface BucketDeployment extends Pick<Publication, 'owner' | 'onOpen'> {
  bucket: Bucket;
  target: string;
  artifact: Artifact;
  plan: TargetPlan;
}

/** Publishes an artifact within the plan's time limit. Every failure is in the outcome. */
export async function deployToBucket(
  { bucket, target, artifact, plan, owner, onOpen }: BucketDeployment,
  { reporter, signal: stop }: RunContext,
): Promise<Outcome> {
  const phase = 'upload';
  let left: TargetState = 'untouched';
  const onWrite = () => {
    left = 'changed';
  };
  const failure = await failureOf({ timeout: plan.timeout, stop, progress: { phase } }, (signal) =>
    reporter.step({ name: 'publish', phase, target }, () =>
      publishToBucket({ bucket, owner, artifact, path: plan.path, reporter, signal, onWrite, onOpen }),
    ),
  );
  return explained(target, { failure, left: failure ? left : 'deployed', clean: true }, reporter);
}

import { ANY_ADDRESS, UserError } from '@dymploy/core';
import { MetadataOpen } from '@dymploy/runner-contract';
import type { Job } from './job.ts';
import type { NetworkTrials } from './network.ts';
import { networkOf } from './settings.ts';

const REMEDY = 'apply the NetworkPolicies of examples/kubernetes, on a network plugin that enforces them';
const LEAK_TRIAL = { default: "builds'", public: "forks'", none: 'outgoing' } as const;

/** Refuses a build whose policy would not hold. Resolves to whether the job must run alone. */
export async function checkNetwork(job: Job, trials: NetworkTrials): Promise<boolean> {
  const network = networkOf(job.build);
  const mayReachAll = network === 'default' && job.build.allowedAddresses?.includes(ANY_ADDRESS);
  const [leak, exposure] = await Promise.all([
    !mayReachAll && trials.problemWith(LEAK_TRIAL[network], job),
    (network === 'none' || job.build.services.length > 0) && trials.problemWith('incoming', job),
  ]);
  if (network === 'none' && (leak || exposure)) {
    throw new UserError(`network: none cannot be honoured on this cluster (${leak || exposure}): ${REMEDY}`);
  }
  if (leak && network === 'public') {
    throw new UserError(
      `a fork's pull request would reach the cluster's private network (${leak}): ${REMEDY}`,
    );
  }
  if (leak) throw new MetadataOpen(`the cluster was not seen to enforce its policies (${leak})`, REMEDY);
  if (exposure) {
    job.reporter.log(
      `this job runs alone, so that no other reaches its services (${exposure}); to run side by side, ${REMEDY}`,
    );
  }
  return !!exposure;
}

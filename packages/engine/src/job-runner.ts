import { BuildParamsSchema, CloneParamsSchema, readParams } from '@dymploy/config';
import { type Revision, repositoryName } from '@dymploy/core';
import { manifestOf, runPipeline, withWorkingCopy } from '@dymploy/pipeline';
import { judge } from '@dymploy/policy';
import { EXIT, type RunContext, type Runner } from '@dymploy/runner-contract';
import { grantsOf } from './grants.ts';
import { allowedTargetsOf, isRehearsal, type JobInput } from './job-input.ts';
import { runPlugged } from './plugins/run.ts';
import { PARAMS, partOf } from './runner-params.ts';
import type { Workshop } from './workshop.ts';

export function jobRunner(workshop: Workshop): Runner<JobInput> {
  const { rollouts } = workshop;
  return async (input, context) => {
    const { revision, work } = input;
    const { job, reporter } = context;
    const { config } = workshop.wiring();
    // A reload misses a push that it finds still being verified, and on a full disk cannot store its aborts.
    const verdict = judge(config.policy, revision);
    if (!verdict.allowed) throw new Error(`no longer allowed by the configuration (${verdict.reason})`);
    const allowedTargets = allowedTargetsOf(input, config);
    // A pull request reaches no target, and its log names none.
    if (!isRehearsal(job.kind) && !revision.pullRequest) await rollouts.sweep(revision, context);
    if (work.type === 'deploy') return rollouts.run(work.task, { revision, allowedTargets }, context);
    if (work.type === 'secrets') {
      const checkout = checkoutOf(workshop, revision, { depth: 1, submodules: false }, context);
      const plan = await withWorkingCopy(
        checkout,
        reporter,
        async (copy) => manifestOf(copy).manifest.deploy,
      );
      return rollouts.runSecrets({ revision, plan, allowedTargets }, context);
    }
    if (job.kind === 'dryrun') {
      reporter.log(
        `dry run of ${repositoryName(revision)} ${revision.ref} at ${revision.commit}: nothing is built`,
      );
      reporter.log(`params: ${JSON.stringify(work.params)}`);
      return EXIT.success;
    }
    if (job.kind === 'clone') {
      const checkout = checkoutOf(
        workshop,
        revision,
        readParams(CloneParamsSchema, work.params, PARAMS),
        context,
      );
      return withWorkingCopy(checkout, reporter, async () => EXIT.success);
    }
    return build(workshop, { revision, work, allowedTargets }, context);
  };
}

function build(
  workshop: Workshop,
  input: JobInput & { work: { type: 'build' } },
  context: RunContext,
): Promise<number> {
  const { backend, plugged, layout } = workshop;
  const { revision, work } = input;
  const { config } = workshop.wiring();
  const { runner, build_secrets } = config;
  const kind = work.runner;
  if (kind !== runner.kind)
    context.reporter.log(`queued for the ${kind} runner; runner.kind is now ${runner.kind}`);
  // A runner's own params say where it works, and are those that the daemon started with.
  const common = partOf(BuildParamsSchema, kind === runner.kind ? work.params : runner.params);
  const params = readParams(BuildParamsSchema, common, PARAMS);
  const checkout = checkoutOf(workshop, revision, params, context);
  if (plugged) return runPlugged(plugged, { revision, checkout }, context);
  if (!backend)
    throw new Error(`this job was queued for the ${kind} runner, and runner.kind is now ${runner.kind}`);
  return runPipeline(
    { ...workshop, backend, artifactsDir: layout.artifacts, buildSecrets: build_secrets },
    {
      revision,
      params,
      grants: grantsOf(config, revision),
      repeats: work.repeats,
      allowedTargets: input.allowedTargets,
      checkout,
    },
    context,
  );
}

function checkoutOf(
  { copies, wiring }: Workshop,
  revision: Revision,
  { depth, submodules }: { depth: number; submodules: boolean },
  { reporter, signal }: RunContext,
) {
  return async () => {
    const forge = wiring().forges.get(revision.provider);
    if (!forge) throw new Error(`webhooks.${revision.provider} is no longer in the configuration`);
    const remote = await forge.provider.remote(revision, signal);
    return copies.checkout({ revision, remote, depth, submodules, log: reporter.log, signal });
  };
}

import type { Caches } from '@dymploy/caches';
import type { WorkingCopy } from '@dymploy/checkout';
import type { BuildParams } from '@dymploy/config';
import { ANY_ADDRESS, type Revision } from '@dymploy/core';
import { needsPaths } from '@dymploy/policy';
import type { Rollouts } from '@dymploy/rollout';
import { type BuildBackend, EXIT, type RunContext } from '@dymploy/runner-contract';
import { type BuildSecrets, grantSecrets } from './build-secrets.ts';
import { type ChosenStep, chooseSteps } from './choose-steps.ts';
import { executeBuild } from './execute-build.ts';
import { pack } from './pack.ts';
import { planBuild } from './plan-build.ts';
import { announceSkipped } from './run-stages.ts';
import { emptyWorkingCopy, manifestOf, withWorkingCopy } from './source.ts';
import type { StepHistory } from './step-history.ts';

export interface Pipeline {
  backend: BuildBackend;
  caches: Caches;
  artifactsDir: string;
  buildSecrets: BuildSecrets;
  /** Without it, no step is skipped by its paths. */
  history?: StepHistory;
  /** Without it, `deploy` is skipped. */
  rollouts?: Pick<Rollouts, 'select' | 'deploy'>;
}

export interface PipelineRequest {
  revision: Revision;
  params: BuildParams;
  checkout(): Promise<WorkingCopy>;
  /** What the server grants this ref. Tags share a cache only while it is equal. */
  grants?: string;
  allowedTargets?: string[];
  /** The number of the run that this one repeats. */
  repeats?: number;
  /** Set by `dymploy try`. With `shell`, a failed step opens one. */
  trial?: { shell: boolean };
}

/** Takes one commit from checkout to deployment, and resolves to the job's exit code. */
export async function runPipeline(
  pipeline: Pipeline,
  request: PipelineRequest,
  context: RunContext,
): Promise<number> {
  await pipeline.backend.check(context.signal);
  return withWorkingCopy(request.checkout, context.reporter, (copy) =>
    buildAndDeploy(pipeline, request, copy, context).finally(async () => {
      // Or a stranger's files would take up room until the next fork's job.
      if (request.revision.pullRequest?.fork) await emptyWorkingCopy(copy).catch(() => {});
    }),
  );
}

async function buildAndDeploy(
  pipeline: Pipeline,
  { revision, params, grants, allowedTargets, repeats, trial }: PipelineRequest,
  copy: WorkingCopy,
  context: RunContext,
): Promise<number> {
  const { history, rollouts } = pipeline;
  const { job, reporter } = context;
  const { manifest, text, fileName } = manifestOf(copy);
  const changedSince = (commit: string) => copy.changedSince(commit);
  const selection =
    manifest.deploy &&
    (await rollouts?.select(
      { revision, plan: manifest.deploy, allowedTargets, repeats, changedSince, trial: !!trial },
      context,
    ));
  try {
    // What will be deployed is built whole, so only a job that deploys nothing may skip by paths.
    const paths =
      history && !selection?.deploys
        ? { lastSuccesses: () => history.lastSuccesses(revision), changedSince, manifestFile: fileName }
        : undefined;
    const steps = await chooseSteps(manifest, revision, paths);
    const running = steps.filter((step) => !step.skipped);
    const secrets = grantSecrets(running, revision, pipeline.buildSecrets);
    reporter.mask(secrets.values());
    const plan = planBuild({
      jobId: job.id,
      revision,
      build: manifest.build,
      steps: running,
      secrets,
      serverLimits: params.limits,
    });
    const deployExcluded = manifest.deploy !== undefined && !selection?.deploys;
    const incomplete = steps.some(({ skipped }) => skipped?.by === 'paths' || (skipped && deployExcluded));
    const section = incomplete ? undefined : manifest.artifact;

    if (running.length === 0) announceSkipped(steps, reporter);
    else {
      const settled = async ({ step, position }: ChosenStep, passed: boolean) => {
        if (needsPaths(step.when)) await history?.record(revision, position, passed);
      };
      const allowed = plan.untrusted ? params.fork_allowed_addresses : params.allowed_addresses;
      // A trial is its user's own act, and leaves the firewall of that user's machine alone.
      const allowedAddresses = trial ? [ANY_ADDRESS] : allowed;
      const exitCode = await executeBuild(
        {
          ...pipeline,
          cacheScope: params.cache_scope,
          grants,
          copy,
          revision,
          manifest,
          plan: { ...plan, allowedAddresses, interactive: trial?.shell },
          steps,
          settled,
          usesSecrets: secrets.size > 0,
          outputs: section?.paths ?? [],
        },
        context,
      );
      if (exitCode !== EXIT.success) return exitCode;
    }

    if (manifest.artifact && !section)
      reporter.log('artifact skipped: it would lack the work of the skipped steps');
    selection?.warmUp();
    const artifact =
      section && (await pack({ section, copy, revision, artifactsDir: pipeline.artifactsDir }, context));
    if (manifest.deploy && !rollouts) reporter.log('deploy skipped: add --deploy to run it');
    if (!selection || !rollouts) return EXIT.success;
    const built = artifact && selection.deploys ? { artifact, manifestText: text } : undefined;
    return await rollouts.deploy(selection, built, context);
  } finally {
    selection?.close();
  }
}

import { mkdirSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { createCaches } from '@dymploy/caches';
import { snapshotWorkTree } from '@dymploy/checkout';
import { BuildParamsSchema, type Config, loadConfig, parseConfig, readParams } from '@dymploy/config';
import {
  type Job,
  MIB,
  messageOf,
  removeTree,
  repositoryKey,
  repositoryName,
  shortCommit,
  splitRef,
  UserError,
} from '@dymploy/core';
import { type Pipeline, runPipeline } from '@dymploy/pipeline';
import {
  type BuildBackend,
  createReporter,
  JobFailure,
  type JobRecorder,
  type RunContext,
} from '@dymploy/runner-contract';
import { chooseRunner } from './backends.ts';
import { grantsOf } from './grants.ts';
import { isRehearsal } from './job-input.ts';
import { partOf } from './runner-params.ts';
import { refOf, repositoryOf } from './try/identity.ts';
import {
  claimSourceFolder,
  outFolder,
  pruneOwnArtifacts,
  removeAbandonedCopies,
  scratchOf,
} from './try/out-folder.ts';
import { type Presence, presenceIn } from './try/presence.ts';

export interface Trial {
  directory: string;
  configPath?: string;
  deploy: boolean;
  /** Who deploys, for the daemon's audit log. */
  user?: string;
  name?: string;
  ref?: string;
  out?: string;
  keep: boolean;
  shell: boolean;
  recorder: JobRecorder;
  signal: AbortSignal;
}

interface Place {
  id: string;
  folder: string;
  reporter: RunContext['reporter'];
  presence: Presence;
}

/** Runs a folder's work, committed or not, through the daemon's pipeline. Resolves to the job's exit code. */
export async function tryProject(trial: Trial): Promise<number> {
  if (trial.deploy && !trial.configPath)
    throw new UserError('--deploy needs --config, which names the targets');
  const config = trialConfig(trial.configPath);
  // Under the home directory, which an engine in a virtual machine can mount.
  const usualOut = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'dymploy', 'try');
  const layout = outFolder(resolve(trial.out ?? usualOut));
  const { id, folder } = claimSourceFolder(layout);
  const presence = presenceIn(layout.root);
  const reporter = createReporter(trial.recorder, trial.signal);
  const backend = (await chooseRunner(config, layout)).backend as BuildBackend;
  const pipeline = {
    backend,
    caches: createCaches(layout.cache),
    artifactsDir: layout.artifacts,
    buildSecrets: config.build_secrets,
  };
  const place = { id, folder, reporter, presence };
  try {
    await presence.enter(reporter.log, trial.signal);
    mkdirSync(scratchOf(folder), { recursive: true });
    if (!trial.deploy) return await run(trial, config, pipeline, place);
    const { withTrialRollouts } = await import('./try/trial-rollouts.ts');
    return await withTrialRollouts(
      {
        config,
        stateDir: join(scratchOf(folder), 'state'),
        out: layout,
        user: trial.user,
      },
      (rollouts) => run(trial, config, { ...pipeline, rollouts }, place),
    );
  } catch (error) {
    if (!(error instanceof JobFailure)) throw new UserError(reporter.redact(messageOf(error)));
    reporter.log(error.message);
    return error.exitCode;
  } finally {
    await removeTree(scratchOf(folder));
    await presence.leave(() =>
      Promise.allSettled([
        removeAbandonedCopies(layout),
        pruneOwnArtifacts(layout, config.artifact_keep_days),
        pipeline.caches.prune({ keepDays: config.cache_keep_days, maxBytes: config.cache_max_mb * MIB }),
        backend.prune(),
      ]),
    );
    await backend.close();
    if (trial.keep && readdirSync(folder).length > 0) reporter.log(`the copy is kept in ${folder}`);
    else await removeTree(folder);
  }
}

async function run(
  trial: Trial,
  config: Config,
  pipeline: Pipeline,
  { id, folder, reporter, presence }: Place,
): Promise<number> {
  const { runner } = config;
  const directory = resolve(trial.directory);
  const copy = await snapshotWorkTree(directory, folder);
  const repository = repositoryOf(trial.name, copy.originUrl, directory);
  const revision = {
    ...repository,
    ref: await refOf(trial.ref, copy.branch, directory),
    commit: copy.commit,
  };
  const { ref, commit } = revision;
  const name = repositoryName(repository);
  const dirty = copy.dirty ? ', with uncommitted changes as a temporary commit' : '';
  reporter.log(`trying ${name} (${splitRef(ref).name} at ${shortCommit(commit)})${dirty}`);
  const job: Job = {
    id,
    name,
    ref,
    commit,
    number: 1,
    kind: runner.kind,
    state: 'running',
    created_at: new Date().toISOString(),
  };
  const params = readParams(BuildParamsSchema, runner.params, 'runner.params');
  // Two builds of one repository never share a cache at the same time, as under the daemon.
  const alone = presence.claim(repositoryKey(repository));
  if (!alone) reporter.log(`another trial of ${name} is running, so this one has empty caches of its own`);
  return runPipeline(
    alone ? pipeline : { ...pipeline, caches: createCaches(join(scratchOf(folder), 'cache')) },
    {
      revision,
      params,
      grants: grantsOf(config, revision),
      allowedTargets: params.allowed_targets,
      checkout: async () => copy,
      trial: { shell: trial.shell },
    },
    { job, reporter, signal: trial.signal },
  );
}

/** A trial runs on this machine, so any other runner of the configuration gives way to Docker, with its limits. */
function trialConfig(path: string | undefined): Config {
  const defaults = parseConfig('', 'defaults');
  const config = path ? loadConfig(path) : defaults;
  const { kind, params } = config.runner;
  if (isRehearsal(kind)) return { ...config, runner: defaults.runner };
  return {
    ...config,
    runner: { kind: kind === 'host' ? kind : 'docker', params: partOf(BuildParamsSchema, params) },
  };
}

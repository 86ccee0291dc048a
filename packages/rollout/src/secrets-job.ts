import { type Repository, repositoryName, shortCommit, UserError } from '@dymploy/core';
import { changeSecrets, type Deployment, planFor, secretsStepsOf, type Version } from '@dymploy/deploy';
import type { DeployPlan } from '@dymploy/manifest';
import { EXIT, JobFailure, type RunContext } from '@dymploy/runner-contract';
import { allowingTarget, checkScope, NO_SECRETS_SOURCE, Refusal, secretsFetcher } from './admission.ts';
import type { Planned, Scope, SecretsTask } from './contract.ts';
import { noteSecrets } from './deliver.ts';
import { type Fan, fanOut, type TargetResult } from './fan-out.ts';
import { holdReason } from './gate.ts';
import { liveRun } from './history.ts';
import { keptVersion } from './kept.ts';
import { applyConditions } from './select.ts';
import type { Services } from './services.ts';
import { targetsInUse } from './targets-in-use.ts';
import { inTurn, turnOn } from './turns.ts';

/** Takes the targets whose live plan can change secrets; if none can, all, so that the job says why. */
export async function planSecrets(services: Services, repository: Repository): Promise<Planned> {
  const live = [];
  for (const { target, history } of await targetsInUse(services, repository)) {
    const run = liveRun(history);
    if (!run) continue;
    const { plan } = await keptVersion(services, run, target);
    live.push({ target, run, able: secretsStepsOf(plan).length > 0 });
  }
  const chosen = live.some(({ able }) => able) ? live.filter(({ able }) => able) : live;
  const [first] = chosen;
  if (!first) {
    const name = repositoryName(repository);
    throw new UserError(
      `no run of ${name} is live: name the commit whose plan to use with --ref`,
      'not_found',
    );
  }
  const targets = chosen.map(({ target }) => target);
  return { task: { kind: 'secrets', source: first.run.job, targets }, revision: first.run.revision };
}

export function runLiveSecrets(
  services: Services,
  task: SecretsTask,
  repository: Repository,
  context: RunContext,
) {
  return changeAll(services, repository, { targets: task.targets }, context, (name) =>
    liveVersion(services, repository, name),
  );
}

export async function runSecrets(
  services: Services,
  { plan, revision, allowedTargets }: Scope & { plan: DeployPlan | undefined },
  context: RunContext,
): Promise<number> {
  if (!plan)
    throw new JobFailure(EXIT.noSecretsSteps, 'the manifest has no deploy section, and so no secrets_steps');
  const { due, excluded } = await applyConditions({ plan, revision }, context);
  checkScope(due, allowedTargets);
  const fan = { targets: plan.targets.map(({ name }) => name), excluded };
  return changeAll(services, revision, fan, context, async (name) => {
    allowingTarget(services, name, revision);
    // Steps that nobody has approved must not run there, so the live run's are used.
    if (await holdReason(services, revision, name)) return liveVersion(services, revision, name);
    return { revision, plan: planFor(plan, name) };
  });
}

/** Checks every target before it touches the first, and each again at its turn. */
async function changeAll(
  services: Services,
  repository: Repository,
  fan: Omit<Fan, 'maxParallel'>,
  context: RunContext,
  versionFor: (name: string) => Promise<Version>,
): Promise<number> {
  const limits: number[] = [];
  for (const name of fan.targets.filter((target) => !fan.excluded?.includes(target))) {
    limits.push(admitChange(services, name, await versionFor(name)).version.plan.max_parallel);
  }

  async function changeOn(name: string, own: RunContext): Promise<TargetResult> {
    const deployment = admitChange(services, name, await versionFor(name));
    const { revision } = deployment.version;
    const expectLeftovers = (leftovers: boolean) =>
      services.ledger.change(revision, name, (history) => ({ ...history, leftovers }));
    own.reporter.log(`changing the secrets on ${name}, by the plan of ${shortCommit(revision.commit)}`);
    const { leftovers } = await expectLeftovers(true);
    const outcome = await changeSecrets({ ...deployment, mayFindLeftovers: leftovers }, own);
    await expectLeftovers(!outcome.clean);
    await noteSecrets(services, { repository, name }, outcome, own);
    return outcome.failure ?? 'succeeded';
  }

  return fanOut({ ...fan, maxParallel: Math.min(fan.targets.length, ...limits) }, context, (name, own) =>
    inTurn(services, turnOn(repository, name), own, () => changeOn(name, own)),
  );
}

function admitChange(services: Services, name: string, version: Version): Deployment {
  const target = allowingTarget(services, name, version.revision);
  const machine = target.transport;
  if (machine.kind !== 'machine') throw new Refusal(`target ${name} is a bucket, which takes no secrets`);
  if (secretsStepsOf(version.plan).length === 0) {
    const fix = 'add deploy.secrets_steps, or use secrets: true with release and steps';
    throw new JobFailure(
      EXIT.noSecretsSteps,
      `the plan for target ${name} cannot change secrets alone: ${fix}`,
    );
  }
  const fetchSecrets = secretsFetcher(target, services);
  if (!fetchSecrets) throw new Refusal(`target ${name} ${NO_SECRETS_SOURCE}`);
  return { machine, target: name, version, fetchSecrets };
}

async function liveVersion(services: Services, repository: Repository, name: string): Promise<Version> {
  const run = liveRun(await services.ledger.read(repository, name));
  if (!run)
    throw new Refusal(`target ${name} takes only the plan of its live run, and has none: promote one first`);
  return keptVersion(services, run, name);
}

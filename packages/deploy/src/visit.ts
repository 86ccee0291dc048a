import { formatBytes, formatDuration, MINUTE, messageOf, SECOND, withDeadline } from '@dymploy/core';
import type { RunContext } from '@dymploy/runner-contract';
import { secretValues } from '@dymploy/secrets';
import type { Deployment, Failure, Outcome, Phase, TargetState } from './deployment.ts';
import { explained, failureOf } from './failure.ts';
import { Session } from './session.ts';
import { createUploads, ownerOf, type Uploads } from './uploads.ts';

const CLEAN_UP_BUDGET = 20 * SECOND;
/** Long enough to find that a turn's holder is gone, or a short time limit would fail job after job. */
const LEAST_PATIENCE = MINUTE;

/** How far the work has come. */
export interface Progress extends Pick<Outcome, 'restored' | 'secrets'> {
  phase: Phase;
  left: TargetState;
}

/** One job's stay on one machine, from the login on. */
export interface Visit extends RunContext {
  deployment: Deployment;
  session: Session;
  uploads: Uploads;
  progress: Progress;
  secrets(signal: AbortSignal): Promise<Buffer>;
}

export interface Procedure {
  /** Runs within the plan's time limit. */
  main(signal: AbortSignal): Promise<void>;
  /** Recovers and finalizes, on budgets of its own; resolves to the failure that stands. */
  conclude(failure: Failure | undefined): Promise<Failure | undefined>;
  /** Runs with the removal of the uploads. */
  cleanUpScript?(): string;
}

/** What a deployment and a change of secrets share: secrets, login, time limit and clean-up. Never rejects. */
export async function visitMachine(
  deployment: Deployment,
  context: RunContext,
  procedureFor: (visit: Visit) => Procedure,
): Promise<Outcome> {
  const { timeout } = deployment.version.plan;
  const progress: Progress = { phase: 'secrets', left: 'untouched' };
  let clean = deployment.mayFindLeftovers === false;
  let visit: Visit | undefined;

  const limit = { timeout, stop: context.signal, progress };
  const since = performance.now();
  let failure = await failureOf(limit, async (signal) => {
    visit = await arrive(deployment, { ...context, progress }, signal);
  });

  if (visit) {
    const { session, uploads } = visit;
    try {
      const procedure = procedureFor(visit);
      // A long wait for the turn must not leave the steps too little time to finish.
      failure = await failureOf(
        { ...limit, spent: performance.now() - since - session.waited },
        async (signal) => {
          if (!clean) await session.script(uploads.removalScript, signal);
          progress.phase = 'upload';
          await procedure.main(signal);
        },
      );
      failure = await procedure.conclude(failure);
      clean = await cleanUp(visit, procedure);
    } finally {
      session.close();
    }
  }
  const left = !clean && progress.left === 'changed' ? 'unknown' : progress.left;
  const outcome = { failure, left, restored: progress.restored, secrets: progress.secrets, clean };
  return explained(deployment.target, outcome, context.reporter);
}

async function arrive(
  deployment: Deployment,
  context: RunContext & { progress: Progress },
  signal: AbortSignal,
): Promise<Visit> {
  const { machine, target, version } = deployment;
  const { job, reporter, progress } = context;
  let fetched: Buffer | undefined;
  const secrets = async (deadline: AbortSignal) => {
    fetched ??= await fetchAndMask(deployment, context, deadline);
    return fetched;
  };
  if (version.plan.secrets) await secrets(signal);

  progress.phase = 'connect';
  const owner = ownerOf(version.revision, target);
  const open = (patience: AbortSignal) => Session.open(machine, owner, { job, reporter, signal, patience });
  const least = { milliseconds: LEAST_PATIENCE, expired: () => signal.reason, signal: context.signal };
  const session = await reporter.step({ name: 'connect', phase: 'connect', target }, () =>
    version.plan.timeout < LEAST_PATIENCE ? withDeadline(least, open) : open(signal),
  );
  const uploads = createUploads(session, { uploadDir: machine.uploadDir, jobId: job.id, owner }, reporter);
  return { ...context, deployment, session, uploads, secrets };
}

async function fetchAndMask({ fetchSecrets }: Deployment, { reporter }: RunContext, signal: AbortSignal) {
  if (!fetchSecrets) throw new Error('the target has no secrets source');
  const secrets = await fetchSecrets(signal);
  reporter.mask(secretValues(secrets.toString()));
  reporter.log(`fetched the secrets (${formatBytes(secrets.length)})`);
  return secrets;
}

async function cleanUp({ session, uploads, reporter }: Visit, procedure: Procedure): Promise<boolean> {
  const script = `${uploads.removalScript}\n(${procedure.cleanUpScript?.() || ':'}\n)\n${session.endTurnScript}`;
  const expired = () => new Error(`no answer within ${formatDuration(CLEAN_UP_BUDGET)}`);
  try {
    await withDeadline({ milliseconds: CLEAN_UP_BUDGET, expired }, (signal) =>
      session.insist(script, signal),
    );
    return true;
  } catch (error) {
    reporter.log(`the clean-up is left to the next job on this target: ${messageOf(error)}`);
    return false;
  }
}

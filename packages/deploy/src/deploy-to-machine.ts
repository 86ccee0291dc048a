import { messageOf, together } from '@dymploy/core';
import { EXIT, type RunContext } from '@dymploy/runner-contract';
import type { Deployment, Failure, Outcome } from './deployment.ts';
import { recover, statusVariables } from './recovery.ts';
import { Release } from './release/release.ts';
import { namesArchive, stage } from './staging.ts';
import { attempt, runCheck, runStep, runSteps, type Scope } from './steps.ts';
import { type Procedure, type Visit, visitMachine } from './visit.ts';

const ROLLBACK_ADVICE =
  'a rollback runs the kept steps a second time. If they cannot run twice, add deploy.rollback_steps to the manifest, deploy it (with dymploy promote, as the target is now locked), and roll back again with --to';

/** Deploys one version to one machine, or restores it there. Every failure is in the outcome. */
export async function deployToMachine(deployment: Deployment, context: RunContext): Promise<Outcome> {
  const outcome = await visitMachine(deployment, context, deploying);
  const { rollback, version } = deployment;
  const ranTwice = rollback && !rollback.steps && !version.plan.release;
  if (ranTwice && outcome.failure?.exitCode === EXIT.steps) context.reporter.log(ROLLBACK_ADVICE);
  return outcome;
}

function deploying(visit: Visit): Procedure {
  const { progress, deployment } = visit;
  const { version, rollback } = deployment;
  const { plan } = version;
  const steps = rollback?.steps ?? plan.steps;
  const staging = stage(visit, version);
  const release = plan.release && new Release(visit, plan.release);
  if (release) staging.variables.DYMPLOY_RELEASE_DIR = release.path;
  if (rollback) staging.variables.DYMPLOY_ROLLBACK = '1';

  return {
    async main(signal) {
      const mayBeUnpacked = release && rollback;
      const withArchive =
        !mayBeUnpacked || namesArchive(steps, plan.check, plan.after, plan.steps_undo, plan.finally);
      await together([staging.send(withArchive, signal), release?.inspect(signal)]);
      await release?.makeLive(staging, signal);

      const scope = staging.scope(signal);
      Object.assign(progress, { phase: 'steps', left: 'changed' });
      await runSteps(visit, { phase: 'steps', steps }, scope);
      progress.phase = 'check';
      await runCheck(visit, plan.check, scope);

      Object.assign(progress, { phase: 'after', left: 'deployed' });
      if (plan.secrets) progress.secrets = await visit.secrets(signal);
      await runSteps(visit, { phase: 'after', steps: plan.after?.steps, exitCode: EXIT.after }, scope);
    },

    async conclude(failure) {
      const undo = failure ? await recover(visit, { failure, staging, release }) : 'not_run';
      const lastFailure = await runFinally(visit, (signal) =>
        staging.scope(signal, statusVariables(failure, undo)),
      );
      return failure ?? lastFailure;
    },

    cleanUpScript: () => release?.pruneScript() ?? '',
  };
}

/** Every step runs, whatever became of the others, and no stop request interrupts them. */
async function runFinally(
  visit: Visit,
  scopeFor: (signal: AbortSignal) => Scope,
): Promise<Failure | undefined> {
  const steps = visit.deployment.version.plan.finally?.steps ?? [];
  const problems: string[] = [];
  await attempt(visit, { name: 'finally' }, async (signal) => {
    for (const [index, step] of steps.entries()) {
      await runStep(visit, { phase: 'finally', step, index }, scopeFor(signal)).catch((error) => {
        problems.push(messageOf(error));
        signal.throwIfAborted();
        visit.reporter.log(`finally: ${messageOf(error)}`);
      });
    }
  });
  const [message] = problems;
  return message ? { kind: 'exit', exitCode: EXIT.finally, phase: 'finally', message } : undefined;
}

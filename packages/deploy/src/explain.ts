import type { Deployment, Failure, Outcome, TargetState } from './deployment.ts';

const STATES: Record<TargetState, string> = {
  untouched: 'What is live there was not touched.',
  deployed: 'The deployment is live and stays.',
  reverted: 'Its undo steps reverted the change.',
  changed: 'The change was not reverted, and may be half done.',
  unknown: 'The machine was lost, so its state is unverified; the next job there cleans up first.',
};

const ROLLBACK_ADVICE =
  'A rollback runs the kept steps a second time. If they cannot run twice, add deploy.rollback_steps to the manifest, deploy it (dymploy promote, as the target is now locked), and roll back again with --to.';

/** Says which target failed, in which phase, and what state it was left in. */
export function explain(
  { target, rollback, version }: Deployment,
  failure: Failure,
  outcome: Outcome,
): string {
  const verb = failure.kind === 'stop' ? 'was stopped' : 'failed';
  const state = outcome.restored ? `Release ${outcome.restored} is live again.` : STATES[outcome.left];
  const ranTwice = rollback && !rollback.steps && !version.plan.release;
  const advice =
    ranTwice && failure.phase === 'steps' && failure.kind === 'exit' ? ` ${ROLLBACK_ADVICE}` : '';
  return `target ${target} ${verb} in phase ${failure.phase}: ${failure.message.replace(/\.$/, '')}. ${state}${advice}`;
}

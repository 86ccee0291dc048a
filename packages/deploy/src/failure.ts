import { formatDuration, messageOf, withDeadline } from '@dymploy/core';
import { EXIT, JobFailure, type Reporter } from '@dymploy/runner-contract';
import type { Failure, Outcome, Phase, TargetState } from './deployment.ts';

const STATES: Record<TargetState, string> = {
  untouched: 'What is live there was not touched.',
  deployed: 'The deployment is live and stays.',
  reverted: 'Its undo steps reverted the change.',
  changed: 'The change was not reverted, and may be half done.',
  unknown: 'The machine was lost, so its state is unverified; the next job there cleans up first.',
};

interface TimeLimit {
  timeout: number;
  /** How much of it earlier work has used. */
  spent?: number;
  stop: AbortSignal;
  progress: { phase: Phase };
}

/** Runs the work within `deploy.timeout`, and resolves to its failure in the phase that it had reached. */
export function failureOf(
  { timeout, spent = 0, stop, progress }: TimeLimit,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<Failure | undefined> {
  const expired = () => new JobFailure(EXIT.timeout, `deploy.timeout (${formatDuration(timeout)}) ran out`);
  return withDeadline({ milliseconds: Math.max(0, timeout - spent), expired, signal: stop }, (signal) =>
    work(signal).then(
      () => undefined,
      (error) => ({ ...classify(signal.aborted ? signal.reason : error, stop), phase: progress.phase }),
    ),
  );
}

export function classify(error: unknown, stop: AbortSignal): Omit<Failure, 'phase'> {
  const message = messageOf(error);
  if (stop.aborted) return { kind: 'stop', exitCode: 0, message };
  if (error instanceof JobFailure) return { kind: 'exit', exitCode: error.exitCode, message };
  return { kind: 'error', exitCode: 0, message };
}

/** Makes a failure say which target failed, in which phase and in what state it was left, and logs that. */
export function explained(target: string, outcome: Outcome, reporter: Reporter): Outcome {
  const { failure, restored, left } = outcome;
  if (!failure) return outcome;
  const what = `target ${target} ${failure.kind === 'stop' ? 'was stopped' : 'failed'} in phase ${failure.phase}`;
  const state = restored ? `Release ${restored} is live again.` : STATES[left];
  const message = reporter.redact(`${what}: ${failure.message.replace(/\.$/, '')}. ${state}`);
  reporter.log(message);
  return { ...outcome, failure: { ...failure, message } };
}

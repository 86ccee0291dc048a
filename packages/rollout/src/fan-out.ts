import { type JobDetails, messageOf, type TargetOutcome } from '@dymploy/core';
import { classify, type Failure } from '@dymploy/deploy';
import type { RunContext } from '@dymploy/runner-contract';
import { asJobFailure } from './admission.ts';

export interface Fan {
  /** In the order in which they start. */
  targets: string[];
  /** Those among them that a condition leaves out. */
  excluded?: string[];
  maxParallel: number;
  artifactJob?: string;
}

/** A failure that is returned has been logged. */
export type TargetResult = 'succeeded' | 'held' | Omit<Failure, 'phase'>;

/** Works through the targets until one fails, and keeps the job's details current. Ends as a `Runner` does. */
export async function fanOut(
  { targets, excluded = [], maxParallel, artifactJob }: Fan,
  context: RunContext,
  work: (target: string, context: RunContext) => Promise<TargetResult>,
): Promise<number> {
  const { reporter, signal } = context;
  const outcomes = targets.map(
    (name): TargetOutcome => ({
      name,
      state: excluded.includes(name) ? 'not_applicable' : 'skipped',
      exit_code: 0,
    }),
  );
  const details: JobDetails = {
    exit_code: 0,
    ...(artifactJob && { artifact_job: artifactJob }),
    targets: outcomes,
  };
  const due = outcomes.filter(({ state }) => state === 'skipped');
  const waiting = [...due];
  const errors: Error[] = [];
  const save = () =>
    reporter.details(structuredClone(details)).then(
      () => true,
      (cause) => {
        errors.push(new Error(`cannot store the outcome of the deployment: ${messageOf(cause)}`, { cause }));
        return false;
      },
    );

  async function take(outcome: TargetOutcome): Promise<void> {
    Object.assign(outcome, { state: 'running', started_at: new Date().toISOString() });
    if (!(await save())) {
      Object.assign(outcome, { state: 'skipped', started_at: undefined });
      return;
    }
    const own = { ...context, reporter: due.length > 1 ? reporter.prefixed(outcome.name) : reporter };
    const result = await work(outcome.name, own).catch((error) => logged(error, own));
    outcome.finished_at = new Date().toISOString();
    if (typeof result === 'string') outcome.state = result;
    else {
      outcome.state = result.kind === 'stop' ? 'aborted' : 'failed';
      outcome.exit_code = result.exitCode;
      details.exit_code ||= result.exitCode;
      if (result.kind === 'error') errors.push(new Error(result.message));
    }
    await save();
  }

  async function drain(): Promise<void> {
    const next = () => (signal.aborted || errors.length || details.exit_code ? undefined : waiting.shift());
    for (let outcome = next(); outcome; outcome = next()) await take(outcome);
  }

  await Promise.all([save(), ...Array.from({ length: maxParallel }, drain)]);
  if (waiting.length) reporter.log(`not started: ${waiting.map(({ name }) => name).join(', ')}`);
  if (due.some(({ state }) => state === 'aborted' || state === 'skipped')) signal.throwIfAborted();
  if (errors[0]) throw errors[0];
  return details.exit_code;
}

function logged(error: unknown, { reporter, signal }: RunContext): TargetResult {
  const failure = classify(asJobFailure(error), signal);
  reporter.log(failure.message);
  return { ...failure, message: reporter.redact(failure.message) };
}

import { formatDuration } from '@dymploy/core';
import type { BuildSession, Reporter } from '@dymploy/runner-contract';
import type { ChosenStep } from './choose-steps.ts';

export interface StepFailure {
  /** Among the steps that run, as the session counts them. */
  index: number;
  exitCode: number;
}

export interface StageRun {
  steps: ChosenStep[];
  run: BuildSession['run'];
  settled(step: ChosenStep, passed: boolean): Promise<void>;
  reporter: Reporter;
  signal: AbortSignal;
}

/** Runs the stages in order, and resolves to the first step that failed, if any. */
export async function runStages(stageRun: StageRun): Promise<StepFailure | undefined> {
  const { steps, reporter, signal } = stageRun;
  const running = steps.filter((step) => !step.skipped);
  for (const stage of new Set(steps.map((step) => step.stage))) {
    const inStage = (step: ChosenStep) => step.stage === stage;
    announceSkipped(steps.filter(inStage), reporter);
    const failure = await runTogether(running.filter(inStage), running, stageRun);
    signal.throwIfAborted();
    if (failure) return failure;
  }
  return undefined;
}

export function announceSkipped(steps: ChosenStep[], reporter: Reporter): void {
  for (const { name, skipped } of steps) {
    if (!skipped) continue;
    reporter.log(`${name} skipped: ${skipped.why}`);
    reporter.skip({ name, phase: 'build' });
  }
}

async function runTogether(
  together: ChosenStep[],
  running: ChosenStep[],
  { run, settled, reporter, signal }: StageRun,
): Promise<StepFailure | undefined> {
  const siblings = new AbortController();
  const stop = AbortSignal.any([signal, siblings.signal]);
  let first: { failure: StepFailure } | { error: unknown } | undefined;

  async function runOne(step: ChosenStep): Promise<void> {
    const index = running.indexOf(step);
    const own = together.length > 1 ? reporter.prefixed(step.name) : reporter;
    const started = performance.now();
    reporter.log(`running ${step.name}`);
    const exitCode = await reporter.step(
      { name: step.name, phase: 'build' },
      () => run(index, own, stop),
      stop,
    );
    const took = formatDuration(performance.now() - started);
    const stopped = stop.aborted;
    if (stopped) reporter.log(`${step.name} was stopped after ${took}`);
    else if (exitCode === 0) reporter.log(`${step.name} passed in ${took}`);
    else {
      reporter.log(`${step.name} failed with exit code ${exitCode} after ${took}`);
      first ??= { failure: { index, exitCode } };
      siblings.abort(new Error(`${step.name} failed`));
    }
    await settled(step, exitCode === 0 && !stopped);
  }

  await Promise.all(
    together.map((step) =>
      runOne(step).catch((error) => {
        first ??= { error };
        siblings.abort(error);
      }),
    ),
  );
  if (first && 'error' in first) throw first.error;
  return first?.failure;
}

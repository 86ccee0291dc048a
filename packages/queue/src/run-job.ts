import { type Job, type JobDetails, messageOf, SECOND } from '@dymploy/core';
import { createReporter, JobFailure, type JobRecorder, type Runner } from '@dymploy/runner-contract';
import type { ActiveJob } from './active-jobs.ts';
import type { QueueEvent } from './contract.ts';
import { now } from './job-table.ts';

const STEPS_DELAY = 2 * SECOND;
const PROGRESS_PAUSE = 100;
const LONGEST_ERROR = 4096;

interface Surroundings<Input> {
  runner: Runner<Input>;
  /** Stores these fields, if the job still runs. */
  save(fields: Partial<Job>): Promise<unknown>;
  emit(event: QueueEvent): void;
}

/** Does the work of a job that has started, and returns the fields of its final state. Never rejects. */
export async function runJob<Input>(
  active: Required<ActiveJob<Input>>,
  { runner, save, emit }: Surroundings<Input>,
): Promise<Partial<Job>> {
  const { log, controller } = active.run;
  const { signal } = controller;
  const reported: Pick<Job, 'steps' | 'details'> = {};
  const progressShown = new Map<string, number>();
  let stepsTimer: NodeJS.Timeout | undefined;
  let ended = false;

  const recorder: JobRecorder = {
    lines: log.add,
    steps(steps) {
      if (ended) return;
      reported.steps = steps;
      active.job = { ...active.job, steps };
      stepsTimer ??= setTimeout(() => {
        stepsTimer = undefined;
        // The final state carries them too, and that write may not fail.
        save({ steps: reported.steps }).catch(() => {});
      }, STEPS_DELAY);
    },
    async details(details: JobDetails) {
      reported.details = structuredClone(details);
      await save({ ...reported });
    },
    progress(progress) {
      const early =
        performance.now() < (progressShown.get(progress.label) ?? -PROGRESS_PAUSE) + PROGRESS_PAUSE;
      if (ended || (early && progress.done !== progress.total)) return;
      progressShown.set(progress.label, performance.now());
      log.flush();
      emit({ type: 'progress', job: active.job, progress });
    },
  };
  const reporter = createReporter(recorder, signal);

  let result: Pick<Job, 'exit_code' | 'error'>;
  try {
    signal.throwIfAborted();
    result = { exit_code: await runner(active.input, { job: active.job, reporter, signal }) };
  } catch (error) {
    if (error instanceof JobFailure) {
      reporter.log(error.message);
      result = { exit_code: error.exitCode };
    } else {
      result = { error: reporter.redact(messageOf(error)).slice(0, LONGEST_ERROR) };
    }
  }
  ended = true;
  clearTimeout(stepsTimer);
  const outcome = { ...reported, ...verdict(result, signal.aborted), finished_at: now() };
  await log.seal();
  return outcome;
}

function verdict(result: Pick<Job, 'exit_code' | 'error'>, stopRequested: boolean): Partial<Job> {
  if (result.exit_code === 0) return { state: 'succeeded', exit_code: 0 };
  return stopRequested ? { state: 'aborted' } : { state: 'failed', ...result };
}

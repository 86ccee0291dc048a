import type { JobDetails, LogStream, Progress, StepTiming } from '@dymploy/core';
import { Mask } from './mask.ts';
import { createOutput, type Output } from './output.ts';

/** Where a job's story ends up: the queue's log and database, or the terminal of `dymploy try`. */
export interface JobRecorder {
  /** Masked lines of at most 16 KiB, without line ends. */
  lines(stream: LogStream, texts: string[]): void;
  /** The whole list, at each change. */
  steps(steps: StepTiming[]): void;
  /** Resolves once stored. */
  details(details: JobDetails): Promise<void>;
  /** For live watchers only; called often, never stored. */
  progress(progress: Progress): void;
}

export interface StepLabel {
  name: string;
  phase: string;
  target?: string;
}

/** What the work of a job talks to. Safe to share between concurrent parts of the job. */
export interface Reporter {
  /** Writes dymploy's own words. */
  log(text: string): void;
  /** Takes one process's raw bytes. Whoever opens it ends it. */
  output(stream: 'stdout' | 'stderr'): Output;
  /** The same job, with every line starting `[label] `. */
  prefixed(label: string): Reporter;
  /** Hides these values from here on, in the whole job. */
  mask(values: Iterable<string>): void;
  /** Applies the mask to a text that leaves by another way, such as an error. */
  redact(text: string): string;
  /**
   * Times a piece of work. It failed if it rejects or resolves to a number other than 0, and was aborted if it
   * did so after the job's stop request or after `stop`.
   */
  step<Result>(label: StepLabel, work: () => Promise<Result>, stop?: AbortSignal): Promise<Result>;
  skip(label: StepLabel): void;
  details(details: JobDetails): Promise<void>;
  progress(progress: Progress): void;
}

/** `signal` is the job's stop request: work that fails after it counts as aborted. */
export function createReporter(recorder: JobRecorder, signal?: AbortSignal): Reporter {
  const mask = new Mask();
  const steps: StepTiming[] = [];
  const now = () => new Date().toISOString();
  const record = (index: number, timing: StepTiming) => {
    steps[index] = timing;
    recorder.steps([...steps]);
  };

  async function step<Result>(
    label: StepLabel,
    work: () => Promise<Result>,
    stop?: AbortSignal,
  ): Promise<Result> {
    const index = steps.length;
    const started = { ...label, started_at: now() };
    record(index, { ...started, state: 'running' });
    let succeeded = false;
    try {
      const result = await work();
      succeeded = typeof result !== 'number' || result === 0;
      return result;
    } finally {
      const failure = signal?.aborted || stop?.aborted ? 'aborted' : 'failed';
      record(index, { ...started, state: succeeded ? 'succeeded' : failure, finished_at: now() });
    }
  }

  function withPrefix(prefix: string): Reporter {
    const output = (stream: LogStream) =>
      createOutput(mask, prefix, (texts) => recorder.lines(stream, texts));
    return {
      log(text) {
        const system = output('system');
        system.write(Buffer.from(text));
        system.end();
      },
      output,
      prefixed: (label) => withPrefix(`${prefix}[${label}] `),
      mask: (values) => mask.add(values),
      redact: (text) => mask.apply(text),
      step,
      skip: (label) =>
        record(steps.length, { ...label, state: 'skipped', started_at: now(), finished_at: now() }),
      details: (details) => recorder.details(details),
      progress: (progress) => recorder.progress(progress),
    };
  }
  return withPrefix('');
}

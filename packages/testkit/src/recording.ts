import type { Job, JobDetails, LogStream, Progress, StepTiming } from '@dymploy/core';
import { createReporter } from '@dymploy/runner-contract';

/** A real reporter that keeps what it is told, with the rest of a job's context. */
export function recording(overrides: Partial<Job> = {}) {
  const controller = new AbortController();
  const entries: { stream: LogStream; text: string }[] = [];
  const seen = { steps: [] as StepTiming[], details: [] as JobDetails[], progress: [] as Progress[] };
  const reporter = createReporter(
    {
      lines(stream, texts) {
        for (const text of texts) entries.push({ stream, text });
      },
      steps(steps) {
        seen.steps = steps;
      },
      details: async (details) => void seen.details.push(structuredClone(details)),
      progress: (progress) => void seen.progress.push(progress),
    },
    controller.signal,
  );
  const job: Job = {
    id: `${Date.now().toString(16).padStart(12, '0')}-${crypto.randomUUID().slice(-10)}`,
    name: 'git/acme/shop',
    number: 1,
    kind: 'docker',
    state: 'running',
    ref: 'refs/heads/main',
    commit: 'a'.repeat(40),
    created_at: new Date().toISOString(),
    ...overrides,
  };
  const lines = (stream?: LogStream) =>
    entries.filter((entry) => !stream || entry.stream === stream).map((entry) => entry.text);
  return {
    job,
    reporter,
    signal: controller.signal,
    abort: (reason = 'stopped by the test') => controller.abort(new Error(reason)),
    seen,
    lines,
    text: () => lines().join('\n'),
  };
}

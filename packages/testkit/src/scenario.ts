// Short words for tests that drive the built daemon.
import { createHmac, randomUUID } from 'node:crypto';
import type { Job } from '@dymploy/core';
import { onTestFailed, onTestFinished } from 'vitest';
import { type DaemonOptions, startDaemon } from './daemon.ts';
import { until } from './process.ts';

export { allowAll, project } from './project.ts';

type Repository = { name: string; push(files?: Record<string, string>, message?: string): string };

/** Stops a service when the current test ends. */
export async function forThisTest<Service extends { stop(): unknown }>(
  starting: Promise<Service>,
): Promise<Service> {
  const service = await starting;
  onTestFinished(async () => void (await service.stop()));
  return service;
}

/** A daemon for the current test, with the waits that most tests need. */
export async function scenario(options?: DaemonOptions) {
  const daemon = await forThisTest(startDaemon(options));
  onTestFailed(() => console.error(`The daemon's log ends:\n${daemon.output().slice(-3000)}`));

  async function log({ id }: Pick<Job, 'id'>): Promise<string> {
    return (await daemon.client.logs(id, { limit: 10_000 })).map((entry) => entry.text).join('\n');
  }

  const jobAt = (commit: string) =>
    until(`a job at ${commit}`, async () =>
      (await daemon.client.jobs()).find((job) => job.commit === commit),
    );

  async function ended({ id }: Pick<Job, 'id'>): Promise<Job & { log: string }> {
    const job = await daemon.finished(id);
    const isWhole = async () => {
      const text = await log(job);
      return /\njob finished: .*$/.test(text) && text;
    };
    return { ...job, log: await until('the last line of the log', isWhole) };
  }

  return {
    ...daemon,
    log,
    jobAt,
    ended,
    /** Pushes a commit and waits for its job's end. */
    run: async (repository: Repository, files?: Record<string, string>) =>
      ended(await jobAt(repository.push(files))),
    printed: (job: Pick<Job, 'id'>, line: string) =>
      until(`the line "${line}"`, async () => (await log(job)).split('\n').includes(line)),

    /** Posts to the `git` provider's hook, signed unless the headers say otherwise. */
    async post(payload: object | string, headers: Record<string, string> = {}, path = '/hooks/git') {
      const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
      const signature = `sha256=${createHmac('sha256', daemon.secret).update(body).digest('hex')}`;
      const response = await fetch(daemon.url + path, {
        method: 'POST',
        body,
        headers: { 'x-hub-signature-256': signature, 'x-dymploy-delivery': randomUUID(), ...headers },
      });
      const { status, error } = (await response.json()) as Record<string, string>;
      const retryAfter = response.headers.get('retry-after');
      return `${response.status} ${status ?? error}${retryAfter ? ` (${retryAfter})` : ''}`;
    },
  };
}

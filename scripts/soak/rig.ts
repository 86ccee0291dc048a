import { randomUUID } from 'node:crypto';
import { isFinished, type Job, MINUTE, runName } from '@dymploy/core';
import { type DaemonOptions, startDaemon } from '@dymploy/testkit/daemon';
import { hubSignature } from '@dymploy/testkit/forge-stand-in';
import { until } from '@dymploy/testkit/process';
import { deliver } from '@dymploy/testkit/stand-in-repository';
import type { Soak } from './part.ts';

/** Past every time limit that a fault can run into. A job that takes longer hangs. */
const PATIENCE = 5 * MINUTE;
/** Many waits run at once, and must not be the load themselves. */
const POLL_PAUSE = 200;

/** For jobs by the thousand: nothing is fetched or built, so any commit id will do. */
export const DRY_RUN = {
  runner: { kind: 'dryrun' },
  webhooks: { git: { verify_tip: false, poll_interval: '0s' } },
};

export type Rig = Awaited<ReturnType<typeof startRig>>;
export type Repository = ReturnType<Rig['repository']>;
export type EndedJob = Job & { log: string[] };

/** The built daemon with no rate limits, and the ways to push to it and wait for its jobs. */
export async function startRig(soak: Soak, { config, env }: DaemonOptions = {}) {
  const unlimited = { webhook_rate_per_minute: 0, webhook_rate_per_ip_per_minute: 0 };
  const daemon = await soak.use(startDaemon({ config: { ...unlimited, ...config }, env }));
  const { client } = daemon;

  /** Resolves to the status of the answer, or to 0 if none came. */
  async function announce(name: string, commit: string, branch = 'main'): Promise<number> {
    const repository = name.replace(/^git\//, '');
    const body = JSON.stringify({ repository, ref: `refs/heads/${branch}`, commit, message: 'Change' });
    const headers = {
      'x-hub-signature-256': hubSignature(daemon.secret, body),
      'x-dymploy-delivery': randomUUID(),
    };
    return deliver(`${daemon.url}/hooks/git`, { headers, body }).then(
      ({ code }) => code,
      () => 0,
    );
  }

  async function logOf({ id }: Job): Promise<string[]> {
    const lines: string[] = [];
    for await (const page of client.logPages(id)) for (const { text } of page) lines.push(text);
    return lines;
  }

  function wait<Value>(what: string, ask: () => Value | Promise<Value>) {
    return until(what, ask, PATIENCE, POLL_PAUSE).catch((error) => {
      throw new Error(`${error.message}. The daemon's log ends:\n${daemon.output().slice(-2000)}`);
    });
  }

  const jobAt = (name: string, commit: string) =>
    wait(`a job of ${name} at ${commit}`, async () =>
      (await client.jobs({ name, limit: 10 })).find((job) => job.commit === commit),
    );

  async function ended(started: Job): Promise<EndedJob> {
    const job = await wait(`the end of ${runName(started)}`, async () => {
      const latest = await client.job(started.id);
      return isFinished(latest) && latest;
    });
    return { ...job, log: await logOf(job) };
  }

  async function push(repository: { name: string; push(files?: Files): string }, files?: Files) {
    const commit = repository.push(files);
    const code = await announce(repository.name, commit);
    // Catch-up may have been first (200), and takes over when a busy machine misses the tip check (503).
    if (![200, 202, 503].includes(code)) throw new Error(`a push to ${repository.name} was answered ${code}`);
    return jobAt(repository.name, commit);
  }

  return {
    ...daemon,
    announce,
    logOf,
    wait,
    jobAt,
    ended,
    push,
    run: async (...change: Parameters<typeof push>) => ended(await push(...change)),
    repository: (name: string) => daemon.repository(name, { hook: false }),
    printed: (job: Job, line: string) =>
      wait(`the line "${line}"`, async () => (await logOf(job)).includes(line)),
    idle: () =>
      wait('an empty queue', async () => {
        const { queued, running } = await client.status();
        return queued + running === 0;
      }),
  };
}

type Files = Record<string, string | Uint8Array>;

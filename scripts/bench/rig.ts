import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from '@dymploy/core';
import { startDaemon } from '@dymploy/testkit/daemon';
import { containersOf, TEST_IMAGE } from '@dymploy/testkit/docker';
import { hubSignature } from '@dymploy/testkit/forge-stand-in';
import { until } from '@dymploy/testkit/process';
import { deliver } from '@dymploy/testkit/stand-in-repository';
import type { Bench } from './bench.ts';
import { memoryOf, percentile, timed } from './measure.ts';

export const allow = (provider = 'git') => [
  { provider, owner: 'acme', repositories: ['*'], branches: ['*'] },
];
export const IN_DOCKER = { runner: { kind: 'docker' } };

export type Rig = Awaited<ReturnType<typeof startRig>>;
export type Repository = ReturnType<Rig['repository']>;

/** The built daemon with its default settings, but for the rate limits. Its steps run on the host by default. */
export async function startRig(bench: Bench, config: Record<string, unknown> = {}) {
  const daemon = await bench.keep(
    startDaemon({
      config: { webhook_rate_per_minute: 0, webhook_rate_per_ip_per_minute: 0, ...config },
      nodeFlags: bench.profile ? ['--cpu-prof', `--cpu-prof-dir=${bench.profile}`] : [],
    }),
  );
  const pid = () => daemon.process().child.pid;

  async function announce(name: string, commit: string): Promise<void> {
    const repository = name.replace('git/', '');
    const body = JSON.stringify({ repository, ref: 'refs/heads/main', commit, message: 'Change' });
    const headers = {
      'x-hub-signature-256': hubSignature(daemon.secret, body),
      'x-dymploy-delivery': randomUUID(),
    };
    const { code, text } = await deliver(`${daemon.url}/hooks/git`, { headers, body });
    assert.equal(code, 202, text);
  }

  /** Watches the newest job, as a user would, until it has succeeded. */
  async function followNewest(): Promise<{ job: Job; log: string[] }> {
    const [newest] = await daemon.client.jobs({ limit: 1 });
    const log: string[] = [];
    for await (const event of daemon.client.follow(newest?.id ?? '')) {
      if (event.type === 'lines') log.push(...event.entries.map(({ text }) => text));
      if (event.type !== 'finished') continue;
      assert.equal(event.job.state, 'succeeded', `a job failed:\n${log.slice(-10).join('\n')}`);
      return { job: event.job, log };
    }
    throw new Error('the job never finished');
  }

  /** Containers are removed behind a finished job, and that must not slow whatever is timed next. */
  async function settle({ id, kind }: Job): Promise<void> {
    const isGone = async () => !(await containersOf()).some(({ Labels }) => Labels['dymploy.job'] === id);
    if (kind === 'docker') await until('the removal of the containers', isGone);
  }

  return {
    ...daemon,
    pid,
    announce,
    followNewest,
    settle,
    peakMemory: () => memoryOf(pid(), 'VmHWM'),
    repository: (name?: string) => daemon.repository(name, { hook: false }),

    /** Pushes a commit, and times it from its webhook until a watcher sees the job succeed. */
    async build(repository: { name: string; push(files?: Files): string }, files?: Files) {
      const commit = repository.push(files);
      const { time, result } = await timed(() => announce(repository.name, commit).then(followNewest));
      assert.equal(result.job.commit, commit);
      await settle(result.job);
      return { time, ...result };
    },

    /** Asks `/healthz` every 10 ms while the work goes on. A slow answer shows a blocked event loop. */
    async probing<Result>(work: () => Promise<Result>) {
      const delays: number[] = [];
      let isOver = false;
      const working = work().finally(() => {
        isOver = true;
      });
      async function probe(): Promise<void> {
        for (; !isOver; await sleep(10)) {
          delays.push((await timed(async () => (await fetch(`${daemon.url}/healthz`)).text())).time);
        }
      }
      const [result] = await Promise.all([working, probe()]);
      return { result, p99: percentile(delays, 99), slowest: percentile(delays, 100) };
    },
  };
}

type Files = Record<string, string>;

export function manifest(
  scripts: string[],
  { image = { from: TEST_IMAGE }, ...rest }: Record<string, object> = {},
) {
  const build = { image, steps: scripts.map((run) => ({ run })) };
  return { 'dymploy.yaml': JSON.stringify({ version: 1, build, ...rest }, null, 2) };
}

/** Milliseconds from the start of a job's first step of a phase to the end of its last. */
export function spanOf({ steps = [] }: Job, wanted: string): number {
  const start = steps.find(({ phase }) => phase === wanted)?.started_at;
  const end = steps.findLast(({ phase }) => phase === wanted)?.finished_at;
  assert(start && end, `the job has no ${wanted} step`);
  return Date.parse(end) - Date.parse(start);
}

/** Where the time of one run went. */
export function phasesOf({ job, time }: { job: Job; time: number }): string {
  const phases = new Map<string, number>();
  for (const { phase, started_at, finished_at = started_at } of job.steps ?? []) {
    phases.set(phase, (phases.get(phase) ?? 0) + Date.parse(finished_at) - Date.parse(started_at));
  }
  const outside = time - (Date.parse(job.finished_at ?? '') - Date.parse(job.started_at ?? ''));
  const spans = [...phases].map(([phase, spent]) => `${phase} ${spent}`);
  return `last run, ${Math.round(time)} ms: webhook and watcher ${Math.round(outside)}, ${spans.join(', ')}`;
}

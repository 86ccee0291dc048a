import { spawnSync } from 'node:child_process';
import { userInfo } from 'node:os';
import type { Job } from '@dymploy/core';
import { commandLine, dymploy } from '@dymploy/testkit/cli';
import { startDaemon, type TestDaemon } from '@dymploy/testkit/daemon';
import { until } from '@dymploy/testkit/process';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { gate, inBackground, JOB_ID, oneStep, project } from './fixtures.ts';

let daemon: TestDaemon;
let failed: Job;

beforeAll(async () => {
  daemon = await startDaemon();
  daemon.repository('shop').push(oneStep('echo out; echo err >&2; exit 3'));
  failed = await daemon.finished(({ name }) => name === 'git/acme/shop');
});
afterAll(() => daemon?.stop());

test('jobs prints plain lines or JSON, and filters', async () => {
  const lines = async (...flags) => (await daemon.cli('jobs', '--name', 'git/acme/shop', ...flags)).stdout;
  expect(await lines()).toMatch(/^git\/acme\/shop #1 {21}failed \(exit 3\) {8}\d+[sm] ago {2}\([\w-]+\)\n$/);
  expect(await lines('--json')).toBe(
    `${JSON.stringify(await daemon.client.jobs({ name: failed.name }), null, 2)}\n`,
  );
  expect(await lines('--state', 'succeeded,aborted')).toBe('no jobs\n');
  expect(await lines('--state=queued', '--json')).toBe('[]\n');
});

test('job shows a run by number or by id, with its steps', async () => {
  const { status, stdout } = await daemon.cli('job', 'git/acme/shop # 1');
  expect(status).toBe(0);
  expect(stdout).toContain(
    `run      git/acme/shop #1\njob      ${failed.id}\nkind     host\nstate    failed\nexit     3\n`,
  );
  expect(stdout).toMatch(/^finished \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ \(took \S+s\)$/m);
  expect(stdout).toMatch(/^step {5}work \[build\]: failed \(\S+s\)$/m);
  expect(JSON.parse((await daemon.cli('job', failed.id, '--json')).stdout)).toEqual(failed);
});

test('with one provider, a run or a repository can be named without it', async () => {
  const printed = async (...words) => JSON.parse((await daemon.cli(...words, '--json')).stdout);
  expect(await printed('job', 'acme/shop#1')).toEqual(failed);
  expect(await printed('jobs', '--name', 'acme/shop')).toMatchObject([{ id: failed.id }]);
  expect(await printed('jobs', '--name', 'acme/other')).toEqual([]);
  expect(await printed('cache', 'list', 'acme/shop')).toEqual([]);
  const { stderr } = await daemon.cli('cache', 'invalidate', 'acme/shop', '--all');
  expect(stderr).toContain('no cache of git/acme/shop matches');
});

test.each([['job'], ['logs'], ['logs', '-f'], ['abort'], ['retry'], ['artifact']])(
  '%s of an unknown job is an error',
  async (...words) => {
    expect(await daemon.cli(...words, 'none')).toEqual({
      status: 1,
      stdout: '',
      stderr: 'Error: job not found\n',
    });
  },
);

describe('logs', () => {
  test('marks each stream, in local time, and starts past --after', async () => {
    const entries = await daemon.client.logs(failed.id);
    const args = ['logs', failed.id, '--socket', daemon.socket];
    const { stdout } = await dymploy(args, { env: { TZ: 'Etc/GMT-2' } });
    const clock = new Date(Date.parse(entries[0].time) + 2 * 3600_000).toISOString().slice(11, 19);
    expect(stdout.split('\n')[0]).toBe(`${clock} # job started`);
    expect(stdout).toMatch(/^[\d:]{8} {3}out$/m);
    expect(stdout).toMatch(/^[\d:]{8} ! err$/m);
    const last = await dymploy([...args, '--after', String(entries.at(-2).seq)]);
    expect(last.stdout.slice(9)).toBe('# job finished: failed (exit code 3)\n');
  });

  test('-f reports the outcome only with --exit-status', async () => {
    const { stdout } = await daemon.cli('logs', failed.id);
    expect(await daemon.cli('logs', failed.id, '-f')).toEqual({ status: 0, stdout, stderr: '' });
    expect(await daemon.cli('logs', failed.id, '-f', '--exit-status')).toEqual({
      status: 1,
      stdout,
      stderr: 'Error: git/acme/shop #1 failed (exit 3)\n',
    });
  });

  test('a long log arrives whole, and a closed pipe ends it quietly', async () => {
    const long = project(daemon, 'long', 'seq 25000');
    const numbers = ({ stdout }) => stdout.match(/(?<=^[\d:]{8} {3})\d+$/gm).map(Number);
    const expected = Array.from({ length: 25_000 }, (_, index) => index + 1);
    expect(numbers(await daemon.cli('queue', long.name, '--ref', 'main', '-f'))).toEqual(expected);
    expect(numbers(await daemon.cli('logs', `${long.name}#1`))).toEqual(expected);

    for (const [flags, status] of [
      [[], 0],
      [['-f'], 0],
      [['-f', '--exit-status'], 1],
    ]) {
      const line = commandLine(['logs', `${long.name}#1`, ...flags, '--socket', daemon.socket]);
      const piped = spawnSync('bash', ['-o', 'pipefail', '-c', `${line} | head -1`], { encoding: 'utf8' });
      expect(piped).toMatchObject({ status, stdout: expect.stringContaining('job started'), stderr: '' });
    }
  });
});

test('queue -f and retry -f exit 1 unless the job succeeded', async () => {
  const app = project(daemon, 'app', 'echo built');
  const queued = await daemon.cli('queue', 'acme/app', '--ref', 'main', '-f');
  expect(queued.status).toBe(0);
  expect(queued.stdout).toMatch(new RegExp(`^queued git/acme/app #1 at main \\(${JOB_ID}\\)\n[^]* built\n`));
  expect((await daemon.cli('retry', 'git/acme/app#1', '-f', '--force')).status).toBe(0);

  app.push(oneStep('exit 4'));
  expect((await daemon.cli('queue', app.name, '--ref', 'main', '-f')).status).toBe(1);
  const retried = await daemon.cli('retry', 'git/acme/app#3', '-f');
  expect(retried.stdout).toMatch(/^queued git\/acme\/app #4 \(retry of git\/acme\/app#3\)\n/);
  expect(retried).toMatchObject({ status: 1, stderr: 'Error: git/acme/app #4 failed (exit 4)\n' });
});

test('queue passes on why it was refused', async () => {
  const { status, stderr } = await daemon.cli('queue', 'acme/shop', '--ref', 'no-such-branch');
  expect(status).toBe(1);
  expect(stderr).toMatch(/^Error: .*no-such-branch/);
});

test('queue lists active jobs, and abort stops one in the name of its caller', async () => {
  expect((await daemon.cli('queue')).stdout).toBe('nothing waiting or running\n');
  const job = await project(daemon, 'slow', gate().script).queue();
  await until('the job to start', async () => (await daemon.client.job(job.id)).started_at);
  expect((await daemon.cli('queue')).stdout).toMatch(/^git\/acme\/slow #1 +running /);
  expect((await daemon.cli('retry', job.id)).status).toBe(1);

  const aborted = await daemon.cli('abort', 'git/acme/slow#1', '--reason', 'wrong\nstate    succeeded');
  expect(aborted.stdout).toBe(`stop requested for ${job.id}\n`);
  await daemon.finished(job.id);
  expect((await daemon.cli('job', job.id)).stdout.match(/^(state|stopped) +\w+/gm)).toEqual([
    'state    aborted',
    'stopped  wrong',
  ]);
  await until('the audit line', () => daemon.output().match(`audit: .*abort.*${userInfo().username}`));
  expect((await daemon.cli('abort', job.id)).status).toBe(1);
});

test('watch shows jobs as they happen, in text and in JSON, until Ctrl-C', async () => {
  const text = inBackground(['watch', '--socket', daemon.socket]);
  const json = inBackground(['watch', '--json', '--socket', daemon.socket]);
  await Promise.all([text.printed('nothing waiting or running\n'), json.printed('{"type":"snapshot"}\n')]);
  const job = await project(daemon, 'watched', 'echo hello').run();
  await Promise.all([text.printed('\nfinished  git/acme/watched #1'), json.printed('"type":"finished"')]);
  expect(await Promise.all([text.stop('SIGINT'), json.stop('SIGINT')])).toEqual([0, 0]);

  expect(text.output().match(/^[a-z]+(?= +git)/gm)).toEqual(['queued', 'started', 'finished']);
  expect(text.output()).toMatch(new RegExp(`^${job.id} [\\d:]{8} {3}hello$`, 'm'));
  const messages = json
    .output()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(messages.find(({ entry }) => entry?.text === 'hello')).toMatchObject({
    type: 'output',
    job: { id: job.id },
  });
});

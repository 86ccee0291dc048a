import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { dymploy, startDymploy } from '@dymploy/testkit/cli';
import { freePort, until } from '@dymploy/testkit/process';
import { findProgram } from '@dymploy/testkit/requirement';
import { project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, secretFile, writeFiles } from '@dymploy/testkit/scratch';
import { expect, onTestFinished, test } from 'vitest';

const SLOW = 'echo up; sleep 600';

/** One job running, and one waiting behind it. */
async function busy(script, config) {
  const daemon = await scenario({ config });
  const shop = daemon.repository();
  const running = await daemon.jobAt(shop.push(project([script])));
  await daemon.printed(running, 'up');
  const waiting = await daemon.jobAt(shop.push(project(['true'])));
  return { daemon, shop, running, waiting };
}

test.each(['SIGTERM', 'SIGINT'])('%s aborts the running job and keeps the waiting one', async (signal) => {
  const { daemon, running, waiting } = await busy(SLOW);
  expect(await daemon.stop(signal)).toBe(0);
  expect(existsSync(daemon.socket)).toBe(false);
  expect(daemon.output()).toMatch(/msg="audit: stop" .*running=1 left_queued=1 caller=signal/);
  await daemon.restart();
  expect(await daemon.ended(running)).toMatchObject({
    state: 'aborted',
    stop_reason: expect.stringContaining(signal),
  });
  expect((await daemon.ended(waiting)).state).toBe('succeeded');
});

test('SIGQUIT lets running and waiting jobs finish', async () => {
  const gate = join(scratchFolder(), 'gate');
  const { daemon } = await busy(`echo up; until [ -e ${gate} ]; do sleep 0.05; done`);
  daemon.process().child.kill('SIGQUIT');
  await until('draining', async () => (await daemon.client.status()).state === 'draining');
  await expect(daemon.client.queue({ repo: 'acme/shop', ref: 'main' })).rejects.toMatchObject({
    status: 409,
  });
  writeFileSync(gate, '');
  expect(await daemon.process().exited).toBe(0);
  await daemon.restart();
  expect((await daemon.client.jobs()).map((job) => job.state)).toEqual(['succeeded', 'succeeded']);
});

test('a job that outlives shutdown_timeout makes the daemon exit 1; meanwhile only the socket answers', async () => {
  const config = { shutdown_timeout: '3s', queue: { stop_grace: '1m' } };
  const { daemon } = await busy(`trap '' TERM; ${SLOW}`, config);
  await daemon.client.stop({});
  expect((await fetch(`${daemon.url}/healthz`)).status).toBe(503);
  await expect(daemon.client.stop({ graceful: true })).rejects.toMatchObject({ status: 409 });
  expect(await daemon.process().exited).toBe(1);
  expect(daemon.output()).toContain('jobs are still stopping');
  await daemon.restart();
});

test('after kill -9 the running job is interrupted, the waiting one resumes, and numbers go on', async () => {
  const { daemon, shop, running, waiting } = await busy(SLOW);
  await daemon.restart('SIGKILL');
  expect(await daemon.ended(running)).toMatchObject({ state: 'interrupted', error: expect.any(String) });
  expect((await daemon.ended(waiting)).state).toBe('succeeded');
  expect((await daemon.run(shop)).number).toBe(3);
});

test('a waiting job does not resume when the policy has come to deny it', async () => {
  const { daemon, waiting } = await busy(SLOW);
  daemon.writeConfig({ policy: [] });
  await daemon.restart();
  expect(await daemon.finished(waiting.id)).toMatchObject({
    state: 'aborted',
    stop_reason: expect.stringContaining('no longer allowed'),
  });
  expect((await daemon.client.job(waiting.id)).started_at).toBeUndefined();
});

test('SIGHUP reloads all or nothing, and stops what the new policy denies', async () => {
  const { daemon, running, waiting } = await busy(SLOW);
  daemon.writeConfig({ policy: [], repo_keep_days: 1 });
  daemon.process().child.kill('SIGHUP');
  await until('the refusal', () => /need a restart: repo_keep_days/.test(daemon.output()));
  expect(await daemon.client.status()).toMatchObject({ running: 1, queued: 1 });

  daemon.writeConfig({ policy: [] });
  daemon.process().child.kill('SIGHUP');
  for (const { id } of [running, waiting]) {
    expect((await daemon.finished(id)).stop_reason).toMatch(
      /^no longer allowed by the configuration after a reload \(/,
    );
  }
});

test('a signal during the start is neither lost nor fatal', async () => {
  const { daemon, waiting } = await busy(SLOW);
  await daemon.stop();
  async function startingWith(...signals) {
    const folder = scratchFolder();
    const pause = `touch ${folder}/asked; while [ -e ${folder}/closed ]; do sleep 0.05; done`;
    writeFiles(folder, { git: `#!/bin/sh\n${pause}\nexec ${findProgram('git')} "$@"`, closed: '' }, 0o755);
    const env = { PATH: `${folder}:${process.env.PATH}` };
    const started = startDymploy(['serve', '--config', daemon.configPath], { env });
    await until('the start to ask for git', () => existsSync(`${folder}/asked`));
    for (const signal of signals) started.child.kill(signal);
    if (signals.includes('SIGTERM')) await started.exited;
    rmSync(`${folder}/closed`);
    return started;
  }
  expect(await (await startingWith('SIGTERM')).exited).toBe(0);
  const drained = await startingWith('SIGHUP', 'SIGQUIT');
  expect(await drained.exited).toBe(0);
  expect(drained.output()).toContain('audit: reload');
  expect(drained.output()).toContain(`job=${waiting.id} outcome="succeeded`);
});

test('an engine that never answers does not hold up a stop', async () => {
  const path = join(scratchFolder(), 'engine.sock');
  const silent = createServer((socket) => socket.resume().on('error', () => {})).listen(path);
  onTestFinished(() => void silent.close());
  const config = { runner: { kind: 'docker' }, shutdown_timeout: '1s' };
  const asked = once(silent, 'connection');
  const daemon = await scenario({ config, env: { DOCKER_HOST: `unix://${path}` } });
  await asked;
  expect(await daemon.stop()).toBe(0);
  expect(daemon.output()).toContain('a clean-up is still under way');
});

test('a job takes the kind of the runner that resumes or retries it', async () => {
  const { daemon, running, waiting } = await busy(SLOW);
  daemon.writeConfig({ runner: { kind: 'docker' } });
  await daemon.restart();
  expect((await daemon.client.job(waiting.id)).kind).toBe('docker');
  expect((await daemon.client.job(running.id)).kind).toBe('host');
  await daemon.ended(waiting);
  daemon.writeConfig();
  await daemon.restart();
  const again = await daemon.ended(await daemon.client.retry(waiting.id));
  expect(again).toMatchObject({ kind: 'host', state: 'succeeded' });
});

test('a reload replaces a leaked webhook secret', async () => {
  const daemon = await scenario();
  writeFileSync(JSON.parse(readFileSync(daemon.configPath)).webhooks.git.secret_file, 'a new secret');
  expect(await daemon.post('{}')).toBe('400 malformed');
  await daemon.client.reload();
  expect(await daemon.post('{}')).toBe('401 unauthorized');
});

test('what is taken or unusable stops the start with its cause, and harms no running daemon', async () => {
  const daemon = await scenario();
  const open = secretFile('secret');
  chmodSync(open, 0o644);
  const foreign = writeFiles(scratchFolder(), { 'state/jobs.db': 'x'.repeat(8192) });
  const oldGit = writeFiles(scratchFolder(), { git: '#!/bin/sh\necho git version 2.9.5' }, 0o755);
  const cases = [
    [{ data_dir: daemon.dataDir }, /in use by another dymploy/],
    [{ listen: new URL(daemon.url).host }, /cannot listen on .*EADDRINUSE/],
    [{ control_socket: daemon.socket }, /another dymploy is using it/],
    [{ data_dir: foreign }, /jobs\.db is not a database of this dymploy/],
    [{ webhooks: { github: { secret_file: open, poll_interval: '0s' } } }, /secret_file.*chmod 600/],
    [{ api: { token_file: secretFile('short') } }, /api\.token_file.*fewer than 32/],
    [{ runner: { kind: 'dokcer' } }, /runner\.kind.*dokcer/],
    [{}, /git is not on the PATH/, { PATH: scratchFolder() }],
    [{}, /needs git 2\.32 or later.* is 2\.9/, { PATH: oldGit }],
    [{ queue: { max_concurent: 1 } }, /max_concurrent/],
  ];
  for (const [change, cause, env] of cases) {
    const folder = scratchFolder();
    const own = {
      listen: `127.0.0.1:${await freePort()}`,
      control_socket: `${folder}/s`,
      data_dir: `${folder}/data`,
    };
    writeFiles(folder, { 'config.yaml': JSON.stringify({ runner: { kind: 'dryrun' }, ...own, ...change }) });
    const { status, stderr } = await dymploy(['serve', '--config', `${folder}/config.yaml`], { env });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(cause) });
    expect(stderr).not.toMatch(/^\s+at /m);
  }
  expect(readFileSync(`${foreign}/state/jobs.db`, 'utf8')).toBe('x'.repeat(8192));
  expect((await daemon.run(daemon.repository(), project(['true']))).state).toBe('succeeded');
});

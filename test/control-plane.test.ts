import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dymploy } from '@dymploy/testkit/cli';
import { DOCKER } from '@dymploy/testkit/docker';
import { startDymmer } from '@dymploy/testkit/dymmer';
import { until } from '@dymploy/testkit/process';
import { allowAll, forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

/** Two applications on one repository: `live` deploys main to production, and `preview` next to staging. */
async function setUp({ production = {}, queue = {} } = {}) {
  const sshd = await forThisTest(startSshd());
  const { host, port, user, key_file, known_hosts } = sshd.settings;
  const app = (id, branch, name) => ({
    id,
    project_id: 'project-1',
    owner_id: 'owner-1',
    repository: { provider: 'git', owner: 'acme', name: 'shop', branches: [branch] },
    targets: [{ name, host, port, user, ssh_key_ref: 'key', known_hosts_ref: 'hosts' }],
  });
  const definitions = [app('live', 'main', 'production'), app('preview', 'next', 'staging')];
  const dymmer = await forThisTest(startDymmer(definitions));
  const target = { ...sshd.settings, allow: allowAll() };
  const daemon = await scenario({
    config: {
      runner: { kind: 'docker' },
      queue,
      webhooks: { git: { poll_interval: '0s' } },
      targets: { production: { ...target, ...production }, staging: target },
      control_plane: { ...dymmer.settings, ssh_keys: { key: key_file }, known_hosts: { hosts: known_hosts } },
    },
  });
  await until('the link', async () => (await daemon.client.status()).control_plane.connected);

  const apps = (words, input) =>
    dymploy(['apps', ...words.split(' '), '--config', daemon.configPath], { input });
  async function accept(...ids) {
    for (const id of ids) expect((await apps(`accept ${id}`, 'y\ny\ny\n')).status).toBe(0);
  }
  const files = (version, names, deploy = {}, build = 'true') => ({
    ...project([build], {
      artifact: { paths: ['version'] },
      deploy: { targets: names.map((name) => ({ name, release_dir: name })), release: {}, ...deploy },
    }),
    version,
  });
  const onTarget = (path) => join(sshd.home, path);
  const live = (name) =>
    existsSync(onTarget(name)) && readFileSync(onTarget(`${name}/current/version`), 'utf8');
  /** The job that a command queues, once it has ended. */
  async function jobOf(...words) {
    const { status, stderr } = await daemon.cli(...words);
    expect(status, stderr).toBe(0);
    return daemon.ended((await daemon.client.jobs())[0]);
  }
  return { dymmer, daemon, definitions, apps, accept, files, onTarget, live, jobOf };
}

suiteNeeding([DOCKER, SSHD], 'the control plane', () => {
  test('builds and deploys for an accepted application, streams its log, and shows another nothing', async () => {
    const { dymmer, daemon, definitions, apps, files, onTarget, live } = await setUp();
    const [first, second] = definitions;
    await dymmer.define([first, { ...second, repository: first.repository }]);
    const steps = [{ run: 'echo waiting; until [ -e go ]; do sleep 0.1; done; seq 1001 2000' }];
    const commit = daemon
      .repository('shop', { hook: false })
      .push(files('1', ['production'], { steps }, 'seq 1000'));
    const request = { ref: 'refs/heads/main', request_id: 'request-1' };
    expect((await dymmer.command('enqueue', 'live', request)).error).toBe('pending_acceptance');
    expect((await daemon.cli('status')).stdout).toMatch(/control connected\n.*live: awaiting acceptance/);

    const stated = '--repository git/acme/shop --branch main --target';
    expect(await apps(`accept live ${stated} production`)).toEqual({ status: 0, stdout: '', stderr: '' });
    expect((await apps(`accept ${stated} staging preview`)).status).toBe(0);
    const { data: job } = await dymmer.command('enqueue', 'live', request);
    const [{ digest }] = JSON.parse((await apps('list')).stdout);
    expect(job).toMatchObject({
      kind: 'docker',
      origin: { app: 'live', definition: digest, commit, trigger: 'user' },
    });

    const watched = () => dymmer.payloads('log').flatMap(({ data }) => data.entries);
    await dymmer.command('watch', 'live', { job: job.id });
    await until('the deployment', () => watched().some(({ text }) => text === 'waiting'));
    const back = dymmer.next('ready');
    dymmer.socket().terminate();
    writeFileSync(onTarget('go'), '');
    await back;
    expect((await dymmer.command('enqueue', 'live', request)).data.id).toBe(job.id);
    await dymmer.command('watch', 'live', { job: job.id, after: watched().at(-1).seq });
    await until('the end of the watch', () => dymmer.payloads('log').at(-1).data.complete);

    expect(watched()).toEqual(await daemon.client.logs(job.id, { limit: 10_000 }));
    const numbers = watched().flatMap(({ text }) => (/^\d+$/.test(text) ? Number(text) : []));
    expect(numbers).toEqual(Array.from({ length: 2000 }, (_, index) => index + 1));
    expect([watched().at(-1).text, live('production')]).toEqual([
      'job finished: succeeded (exit code 0)',
      '1',
    ]);
    expect((await dymmer.command('history', 'live')).data.jobs).toMatchObject([
      { id: job.id, state: 'succeeded', details: { targets: [{ name: 'production', state: 'succeeded' }] } },
    ]);

    expect((await dymmer.command('history', 'preview')).data).toEqual({ jobs: [], next_cursor: '' });
    for (const action of ['job', 'logs', 'watch', 'abort']) {
      expect((await dymmer.command(action, 'preview', { job: job.id })).error).toBe('not_found');
    }
    expect(new Set(dymmer.payloads('event').map(({ app }) => app))).toEqual(new Set(['live']));
    expect(daemon.output()).toMatch(/msg="audit: app accepted" app=live .*caller="command line" user=\S+/);
    expect(daemon.output()).toMatch(
      /msg="audit: control-plane job".* app=live ok=true caller="control plane"/,
    );
    expect(daemon.output()).not.toContain(dymmer.token);
  });

  test("keeps a job within its application's targets through retry, promotion and rollback", async () => {
    const { dymmer, daemon, accept, files, live, jobOf } = await setUp({ production: { approval: true } });
    await accept('live', 'preview');
    const shop = daemon.repository();
    const ofLive = { state: 'succeeded', origin: { app: 'live', trigger: 'webhook' } };

    const stray = await daemon.run(shop, files('0', ['production', 'staging'], {}, 'echo built'));
    expect(stray.origin.request).toMatch(/^hook:./);
    const again = await jobOf('retry', stray.id);
    expect(again.origin).toEqual({ ...stray.origin, request: undefined });
    for (const job of [stray, again]) {
      expect(job).toMatchObject({ state: 'failed', error: expect.stringContaining('staging is outside') });
      expect([job.exit_code, /^built$/m.test(job.log)]).toEqual([undefined, false]);
    }

    for (const version of ['1', '2']) {
      const held = await daemon.run(shop, files(version, ['production']));
      expect((await daemon.cli('promote', held.id, '--target', 'staging')).status).toBe(1);
      expect(await jobOf('promote', held.id)).toMatchObject(ofLive);
    }
    expect((await daemon.cli('rollback', 'acme/shop', '--target', 'staging', '--to', '3')).status).toBe(1);
    const rollback = await jobOf('rollback', 'acme/shop');
    expect(rollback).toMatchObject(ofLive);
    expect([live('production'), live('staging')]).toEqual(['1', false]);
    expect((await dymmer.command('job', 'live', { job: rollback.id })).data.kind).toBe('rollback');
    expect((await dymmer.command('history', 'preview')).data.jobs).toEqual([]);
  });

  test("keeps a rollback over two applications' targets, and other local jobs, from both", async () => {
    const { dymmer, daemon, accept, files, live, jobOf } = await setUp();
    await accept('live', 'preview');
    const shop = daemon.repository();
    const onBranch = (name, branch) => ({ name, release_dir: name, when: { branches: [branch] } });
    const targets = [onBranch('production', 'main'), onBranch('staging', 'next')];
    for (const version of ['1', '2']) {
      const { commit } = await daemon.run(shop, files(version, [], { targets }));
      shop.git('push', 'origin', 'main:next');
      await daemon.finished((job) => job.commit === commit && job.ref === 'refs/heads/next');
    }

    const local = [await jobOf('rollback', 'acme/shop')];
    expect([local[0].state, live('production'), live('staging')]).toEqual(['succeeded', '1', '1']);
    local.push(await jobOf('secrets', 'acme/shop'), await jobOf('queue', 'acme/shop', '--ref', 'main'));
    expect(local.map(({ origin }) => origin)).toEqual([undefined, undefined, undefined]);
    expect((await dymmer.command('history', 'live')).data.jobs).toHaveLength(2);
  });

  test.each(['reject', 'coalesce'])(
    'two applications on one branch both get a push, with on_busy: %s',
    async (on_busy) => {
      const { dymmer, daemon, definitions, accept, files, live } = await setUp({ queue: { on_busy } });
      const [first, second] = definitions;
      await dymmer.define([first, { ...second, repository: first.repository }]);
      await accept('live', 'preview');
      // Both ask for the commit before its webhook comes.
      const commit = daemon.repository('shop', { hook: false }).push(files('1', ['staging', 'production']));
      const request = { ref: 'refs/heads/main', request_id: 'request-1' };
      const asked = await Promise.all(
        ['live', 'preview'].map((app) => dymmer.command('enqueue', app, request)),
      );
      expect(asked.map(({ data }) => data?.commit)).toEqual([commit, commit]);

      const push = { repository: 'acme/shop', ref: request.ref, commit };
      expect([await daemon.post(push), await daemon.post(push)]).toEqual(['202 accepted', '200 duplicate']);
      const jobs = await daemon.client.jobs();
      expect(jobs.map(({ origin }) => origin?.app)).toEqual([undefined, 'preview', 'live']);
      expect((await daemon.ended(jobs[0])).state).toBe('succeeded');
      expect([live('staging'), live('production')]).toEqual(['1', '1']);
    },
  );

  test('asks before it accepts, needs no daemon, and a revocation stops pushes from deploying', async () => {
    const { dymmer, daemon, apps, files, live } = await setUp();
    const shop = daemon.repository();
    const accepted = async () => JSON.parse((await apps('list')).stdout).map((app) => app.accepted);
    await Promise.all([daemon.stop(), dymmer.stop()]);

    for (const input of ['', 'y\ny\n', 'y\nyep\ny\n'])
      expect((await apps('accept live', input)).status).toBe(1);
    const wrong = await apps('accept live --repository git/acme/shop --branch main,next --owner other');
    expect(wrong.stderr).toMatch(/--branch: .*\n.*--target: you gave none.*\n.*--owner: /);
    expect((await apps('revoke unknown')).status).toBe(1);
    expect(await accepted()).toEqual([false, false]);
    const { stdout } = await apps('accept live', 'Y\r\nyes\r\ny');
    expect(stdout).toMatch(
      /owner-1.*project-1.*any.*git\/acme\/shop.*\[y\/N\].*"main".*"production" as "deploy"/s,
    );
    expect(await accepted()).toEqual([true, false]);

    daemon.writeConfig({ webhooks: { git: { poll_interval: '1s' } } });
    await daemon.restart();
    expect((await daemon.client.status()).control_plane).toEqual({
      connected: false,
      awaiting_acceptance: ['preview'],
    });
    expect(daemon.output()).toContain('audit: app accepted');
    expect((await daemon.run(shop, files('1', ['production']))).origin.app).toBe('live');
    // With the hook off, only catch-up finds a push.
    shop.git('--git-dir', shop.bare, 'config', 'core.hooksPath', '/dev/null');
    const found = await daemon.run(shop, files('2', ['production']));
    expect([found.origin.app, found.origin.request, live('production')]).toEqual(['live', undefined, '2']);

    expect(await apps('revoke live')).toEqual({ status: 0, stdout: '', stderr: '' });
    const barred = await daemon.run(shop, files('3', ['production']));
    expect([barred.state, barred.origin, live('production')]).toEqual(['failed', undefined, '2']);
    expect(daemon.output()).toMatch(/audit: app revoked.*revoked application's targets/s);
    await apps('revoke live --allow-pushes');
    await daemon.run(shop, files('4', ['production']));
    expect(live('production')).toBe('4');
  });
});

test('without a control plane there is no status line, no database and no apps command', async () => {
  const daemon = await scenario();
  expect((await daemon.client.status()).control_plane).toBeUndefined();
  expect(await dymploy(['apps', 'list', '--config', daemon.configPath])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('control_plane.url'),
  });
  expect(existsSync(join(daemon.dataDir, 'state/controlplane.db'))).toBe(false);
});

test("the daemon does not start over another program's controlplane.db", async () => {
  const daemon = await scenario();
  const path = join(daemon.dataDir, 'state/controlplane.db');
  writeFileSync(path, 'not ours');
  const control_plane = { url: 'wss://127.0.0.1/builders/websocket', builder_id: 'b1', token_file: '/none' };
  daemon.writeConfig({ control_plane });
  await expect(daemon.restart()).rejects.toThrow(`${path} is not a database of this dymploy`);
  expect(readFileSync(path, 'utf8')).toBe('not ours');
});

test('doctor names an application that does not fit, and a daemon whose link is down', async () => {
  const repository = { provider: 'git', owner: 'acme', name: 'shop' };
  const dymmer = await forThisTest(startDymmer([{ id: 'live', project_id: 'p', owner_id: 'o', repository }]));
  const daemon = await scenario({ config: { runner: { kind: 'host' }, control_plane: dymmer.settings } });
  const doctor = async () => (await dymploy(['doctor', '--config', daemon.configPath])).stdout;
  await until('the link', async () => (await daemon.client.status()).control_plane.connected);
  expect(await doctor()).toMatch(
    /ok +control plane: .* accepts the token\nwarning +control plane: live: .*runner.kind/,
  );

  daemon.writeConfig({ control_plane: { ...dymmer.settings, builder_id: 'another' } });
  await daemon.restart();
  expect(await doctor()).toMatch(/failed +control plane: .* the daemon is not connected\n.*builder_id/);
});

test('a reload warns of a token for Dymmer that cannot be used, and still applies the policy', async () => {
  const dymmer = await forThisTest(startDymmer());
  const daemon = await scenario({ config: { control_plane: dymmer.settings } });
  expect((await daemon.cli('reload')).stdout).toMatch(/1 policy rules, 0 targets\n$/);
  writeFileSync(dymmer.settings.token_file, dymmer.token.slice(1));
  daemon.writeConfig({ policy: [] });
  expect((await daemon.cli('reload')).stdout).toMatch(/0 policy rules.*; warning: .*43 characters/);
});

import { join } from 'node:path';
import { dymploy } from '@dymploy/testkit/cli';
import { scenario } from '@dymploy/testkit/scenario';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import { gate, inBackground, project } from './fixtures.ts';

async function busyDaemon() {
  const daemon = await scenario();
  const { script, open } = gate();
  const shop = project(daemon, 'shop', script);
  const running = await shop.queue();
  await daemon.printed(running, 'waiting');
  return { daemon, open, running, waiting: await shop.queue() };
}

test('serve names a missing configuration', async () => {
  const path = join(scratchFolder(), 'config.yaml');
  const { status, stderr } = await dymploy(['serve'], { env: { DYMPLOY_CONFIG: path } });
  expect(status).toBe(1);
  expect(stderr).toContain(path);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('status finds the daemon through its configuration', async () => {
  const { daemon } = await busyDaemon();
  const { pid } = daemon.process().child;
  expect((await dymploy(['status', '--config', daemon.configPath])).stdout.split('\n')).toEqual([
    (await dymploy(['version'])).stdout.trim(),
    `  pid     ${pid}`,
    expect.stringMatching(/^ {2}started [\d-]{10}T[\d:]{8}Z \(up (\d+m)?\d+s\)$/),
    '  state   running (1 running job, 1 waiting job)',
    '',
  ]);
  expect(JSON.parse((await daemon.cli('status', '--json')).stdout)).toMatchObject({ pid, queued: 1 });
});

test('reload prints what was applied, or why nothing was', async () => {
  const daemon = await scenario();
  const reload = () => dymploy(['reload', '--config', daemon.configPath]);
  daemon.writeConfig({ polcy: [] });
  expect(await reload()).toMatchObject({ status: 1, stderr: expect.stringContaining('polcy') });
  daemon.writeConfig({ policy: [] });
  expect((await reload()).stdout).toMatch(/^configuration reloaded: 0 policy rules, 0 targets/);
});

test('stop aborts the running job and waits for the daemon, which ends a watch', async () => {
  const { daemon, running } = await busyDaemon();
  const watch = inBackground(['watch', '--socket', daemon.socket]);
  await watch.printed(running.id);
  const { status, stdout } = await daemon.cli('stop', '--reason', 'kernel update', '--timeout', '0');
  expect(stdout).toMatch(/^stopping: .*\n(stopping: .*\n)*dymploy has stopped\n$/);
  expect([status, await daemon.process().exited, await watch.exited]).toEqual([0, 0, 1]);
  expect((await daemon.cli('stop')).stderr).toContain('no daemon');

  await daemon.restart();
  expect((await daemon.client.job(running.id)).stop_reason).toContain('kernel update');
});

test('stop --graceful counts down while jobs finish, and its --timeout changes nothing', async () => {
  const { daemon, open } = await busyDaemon();
  expect((await daemon.cli('stop', '--graceful', '--no-wait')).stdout).toMatch(/^draining: .*\n$/);
  expect(await daemon.cli('stop', '--graceful', '--timeout', '100ms')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^already draining: /),
    stderr: expect.stringContaining('still stopping after 100ms'),
  });

  const stop = inBackground(['stop', '--graceful', '--socket', daemon.socket]);
  await stop.printed('\ndraining: 1 running job, 1 waiting job\n');
  open();
  await stop.printed('dymploy has stopped\n');
  await daemon.process().exited;
  await daemon.restart();
  expect((await daemon.client.jobs()).map(({ state }) => state)).toEqual(['succeeded', 'succeeded']);
});

test('a daemon that no longer answers has not stopped', async () => {
  const { daemon } = await busyDaemon();
  const stop = inBackground(['stop', '--graceful', '--socket', daemon.socket]);
  await stop.printed('1 waiting job\n');
  daemon.process().child.kill('SIGSTOP');
  await stop.printed('did not answer within 10s').finally(() => daemon.process().child.kill('SIGCONT'));
  expect(await stop.exited).toBe(1);
  expect(stop.output()).not.toContain('has stopped');
});

test.each(['SIGTERM', 'SIGKILL'])(
  'logs -f outlasts a restart by %s, with no gap or repeat',
  async (signal) => {
    const { daemon, open, running } = await busyDaemon();
    const follow = inBackground(['logs', running.id, '-f', '--socket', daemon.socket]);
    let followed = '';
    follow.child.stdout.on('data', (text) => {
      followed += text;
    });
    await follow.printed('waiting');
    await daemon.restart(signal);
    open();
    expect(await follow.exited).toBe(0);
    const stored = (await daemon.cli('logs', running.id)).stdout;
    expect(followed).toBe(stored);
    expect(stored).toContain('job finished');
  },
);

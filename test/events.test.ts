import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startGithub } from '@dymploy/testkit/github';
import { freePort, startProcess, until } from '@dymploy/testkit/process';
import { allowAll, forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, secretFile, writeFiles } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';

/** The receiver that the manual prints, run as it stands there. */
function startReceiverOfTheManual(port, keyFile) {
  const [, source] = /```js\n(\/\/ receiver\.mjs.*?)\n```/s.exec(readFileSync('docs/events.md', 'utf8'));
  const script = join(writeFiles(scratchFolder(), { 'receiver.mjs': source }), 'receiver.mjs');
  return forThisTest(
    Promise.resolve(startProcess(process.execPath, [script], { env: { PORT: port, KEY_FILE: keyFile } })),
  );
}

test("the manual's receiver verifies every event, in order, across kill -9, beside a dead sink", async () => {
  const [port, deadPort, secret_file] = [await freePort(), await freePort(), secretFile('k'.repeat(32))];
  const sinks = [
    { name: 'dead', url: `http://127.0.0.1:${deadPort}/`, secret_file },
    { name: 'forged', url: `http://127.0.0.1:${port}/`, secret_file: secretFile('x'.repeat(32)) },
    { name: 'manual', url: `http://127.0.0.1:${port}/`, secret_file },
  ];
  const daemon = await scenario({ config: { events: { sinks } } });
  const shop = daemon.repository();
  await daemon.run(shop, project(['true']));
  await daemon.printed(await daemon.jobAt(shop.push(project(['echo up; sleep 600']))), 'up');
  shop.push(project(['false']));
  await daemon.stop('SIGKILL');

  const receiver = await startReceiverOfTheManual(port, secret_file);
  await daemon.restart();
  await until('the last event', () => receiver.output().includes('#3 finished'));
  expect(receiver.output().trim().split('\n')).toEqual([
    ...['#1 queued', '#1 started', '#1 finished', '#2 queued', '#2 started'],
    ...['#3 queued', '#2 interrupted', '#3 started', '#3 finished'],
  ]);
  const settled = await until('the backlogs', async () => {
    const { sinks } = await daemon.client.status();
    return sinks[2].backlog === 0 && sinks[1].last_error?.includes('401') && sinks;
  });
  expect(settled).toMatchObject([
    { name: 'dead', backlog: 9, last_error: expect.stringContaining('ECONNREFUSED') },
    { backlog: 9 },
    {},
  ]);
});

test('a GitHub App clones a private repository, and its statuses outlast a failing API and a crash', async () => {
  const github = await forThisTest(startGithub({ tls: true }));
  const webhooks = { git: undefined, github: { ...github.settings, report_status: true } };
  const daemon = await scenario({
    config: { webhooks, policy: allowAll('github'), public_url: 'https://ci.example.com' },
  });
  const shop = github.createRepository('acme/shop');
  shop.addWebhook(`${daemon.url}/hooks/github`);
  const publish = async (script) => {
    const commit = shop.commit(project([script]));
    await shop.publish('main');
    return daemon.jobAt(commit);
  };

  github.fail(500, { path: /statuses/ });
  const [passed, failed, cut] = [
    await publish('true'),
    await publish('exit 3'),
    await publish('echo up; sleep 600'),
  ];
  await daemon.printed(cut, 'up');
  await daemon.stop('SIGKILL');
  github.recover();
  await daemon.restart();

  const shown = ({ commit }) =>
    shop.statuses(commit).map(({ state, description }) => `${state}: ${description}`);
  await until('the last status', () => shown(cut).length === 3);
  expect(shown(passed)).toEqual([
    'pending: Run #1 queued',
    'pending: Run #1 running',
    'success: Run #1 succeeded',
  ]);
  expect([shown(failed)[2], shown(cut)[2]]).toEqual([
    'failure: Run #2 failed (exit 3)',
    'error: Run #3 interrupted',
  ]);
  expect(shop.statuses(cut.commit)[0]).toMatchObject({
    context: 'dymploy',
    target_url: `https://ci.example.com/ui/jobs/${cut.id}`,
  });
});

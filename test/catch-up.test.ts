import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GITEA, startGitea } from '@dymploy/testkit/gitea';
import { until } from '@dymploy/testkit/process';
import { allowAll, forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

suiteNeeding([GITEA, SSHD], 'a real Gitea', () => {
  test('a branch and an annotated tag pushed while the daemon is down are each deployed exactly once', async () => {
    const [gitea, sshd] = await Promise.all([forThisTest(startGitea()), forThisTest(startSshd())]);
    const daemon = await scenario({
      config: {
        webhooks: { git: undefined, gitea: { ...gitea.settings, report_status: true, poll_interval: '1s' } },
        policy: allowAll('gitea'),
        targets: { web: { ...sshd.settings, allow: allowAll('gitea') } },
      },
    });
    const shop = await gitea.createRepository('acme/shop');
    await shop.addWebhook(`${daemon.url}/hooks/gitea`);
    const deploy = {
      target: 'web',
      steps: [{ run: 'echo "$DYMPLOY_BRANCH$DYMPLOY_TAG $DYMPLOY_COMMIT" >>deployed' }],
    };
    const first = await daemon.run(
      shop,
      project(['true'], { artifact: { paths: ['dymploy.yaml'] }, deploy }),
    );
    await until('the status', async () => (await shop.statuses(first.commit)).at(-1).state === 'success');

    await daemon.stop();
    const tagged = shop.commit();
    shop.git('tag', '-a', 'v1', '-m', 'v1');
    const tip = shop.push();
    await shop.publish('v1');
    await daemon.restart();
    for (const commit of [tagged, tip]) await daemon.ended(await daemon.jobAt(commit));

    // Another restart, and a later push that has to pass through the same comparisons, bring nothing again.
    await daemon.restart();
    const last = await daemon.run(shop);
    const deployed = readFileSync(join(sshd.home, 'deployed'), 'utf8').trim().split('\n');
    expect(deployed.sort()).toEqual(
      [`main ${first.commit}`, `v1 ${tagged}`, `main ${tip}`, `main ${last.commit}`].sort(),
    );
    expect(await daemon.client.jobs()).toHaveLength(4);
    expect(daemon.output() + last.log).not.toContain(gitea.token);
  });
});

test('with no secret there is no hook, polling builds what moves, and status names what it cannot reach', async () => {
  const daemon = await scenario({
    config: {
      runner: { kind: 'dryrun' },
      webhooks: { git: { secret_file: undefined, poll_interval: '1s' } },
      policy: [{ ...allowAll()[0], repositories: ['shop'] }],
    },
  });
  expect(await daemon.post('{}')).toBe('404 unknown provider');
  const unreachable = async () => (await daemon.client.status()).unreachable;
  expect(await until('the report', unreachable)).toMatchObject([{ repository: 'git/acme/shop' }]);
  expect((await daemon.cli('status')).stdout).toContain('git/acme/shop');

  await daemon.stop();
  const shop = daemon.repository('shop', { hook: false });
  const before = shop.push();
  await daemon.restart();
  const built = await until('a build', async () => {
    shop.push();
    return (await daemon.client.jobs())[0];
  });
  expect(built.commit).not.toBe(before);
  expect(await unreachable()).toBeUndefined();
});

test('a repository that was missing at start is no longer unreachable after its first push', async () => {
  const policy = [{ ...allowAll()[0], repositories: ['shop'] }];
  const daemon = await scenario({
    config: { runner: { kind: 'dryrun' }, policy, webhooks: { git: { poll_interval: '1h' } } },
  });
  await until('the report', async () => (await daemon.client.status()).unreachable);
  await daemon.run(daemon.repository());
  await until('the report to go', async () => !(await daemon.client.status()).unreachable, 40_000);
  expect(daemon.output()).toMatch(/msg="job finished" run="git\/acme\/shop #1" .*outcome="succeeded/);
});

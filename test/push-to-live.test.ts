import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { containersOf, DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import { until } from '@dymploy/testkit/process';
import { allowAll, forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

async function setUp(allow = allowAll()) {
  const sshd = await forThisTest(startSshd());
  const daemon = await scenario({
    config: { runner: undefined, targets: { web: { ...sshd.settings, allow } } },
  });
  const onTarget = (path) => readFileSync(join(sshd.home, path), 'utf8');
  return { sshd, daemon, shop: daemon.repository(), onTarget };
}

const site = (deploy, build = 'mkdir out; echo "$DYMPLOY_COMMIT" >out/index.html') =>
  project([build], { artifact: { paths: ['out'] }, deploy: { target: 'web', ...deploy } });

suiteNeeding([DOCKER, SSHD], 'a push, through the hook, Docker and OpenSSH', () => {
  test('ends as files on the target', async () => {
    const { sshd, daemon, shop, onTarget } = await setUp();
    const branch = "it's#50%+é";
    shop.git('checkout', '-b', branch);
    const job = await daemon.run(
      shop,
      site(
        {
          steps: [{ run: 'mkdir www; cd www; tar xzf "$DYMPLOY_ARTIFACT"; env >variables' }],
          check: { run: 'test -s www/out/index.html' },
          after: { steps: [{ run: 'echo after >www/after' }] },
        },
        'test -e /.dockerenv; mkdir out; echo "$DYMPLOY_COMMIT $DYMPLOY_BRANCH" >out/index.html',
      ),
    );

    expect(job, job.log).toMatchObject({ state: 'succeeded', kind: 'docker', exit_code: 0, number: 1 });
    expect(job.details.targets).toMatchObject([{ name: 'web', state: 'succeeded', exit_code: 0 }]);
    expect([...new Set(job.steps.map((step) => step.phase))]).toEqual(
      expect.arrayContaining(['checkout', 'build', 'pack', 'upload', 'steps', 'check', 'after']),
    );
    expect(onTarget('www/out/index.html')).toBe(`${job.commit} ${branch}\n`);
    expect(onTarget('www/after')).toBe('after\n');
    const archive = readFileSync(join(daemon.dataDir, 'artifacts', job.id, 'out.tar.gz'));
    expect(onTarget('www/variables').split('\n')).toEqual(
      expect.arrayContaining([
        `DYMPLOY_ARTIFACT_SHA256=${createHash('sha256').update(archive).digest('hex')}`,
        `DYMPLOY_BRANCH=${branch}`,
        `DYMPLOY_JOB=${job.id}`,
        'DYMPLOY_TARGET=web',
      ]),
    );
    expect(readdirSync(join(sshd.home, 'dymploy-uploads')).filter((name) => name.includes(job.id))).toEqual(
      [],
    );
  });

  test('each failure has its exit code, and names its cause', async () => {
    const { sshd, daemon, shop } = await setUp();
    const steps = [{ run: 'true' }];
    const touch = [{ run: 'touch reached' }];
    const cases = [
      [{ 'README.md': '' }, 2, 'dymploy.yaml'],
      [{ 'dymploy.yaml': 'version: 1\nbiuld: {}\n' }, 2, 'build'],
      [project(['true'], { build: { limits: { memory: '64g' } } }), 2, 'build.limits.memory is 64g'],
      [site({ steps: touch }, 'exit 42'), 42, 'failed with exit code 42'],
      [site({ steps: touch }, 'true'), 3, 'out'],
      [site({ steps: touch }, 'mkdir out'), 3, 'no '],
      [site({ steps: touch, target: 'nowhere' }), 4, 'nowhere'],
      [site({ steps: [{ run: 'exit 9' }, ...touch] }), 5, 'web'],
      [site({ steps, check: { run: 'false', attempts: 1 } }), 6, 'check'],
      [site({ steps, after: { steps: [{ run: 'false' }] } }), 7, 'after'],
      [site({ steps, finally: { steps: [{ run: 'false' }] } }), 10, 'finally'],
      [project(['sleep 600'], { build: { limits: { timeout: '1s' } } }), 124, 'time limit of 1s'],
      [site({ steps: [{ run: 'sleep 600' }], timeout: '2s' }), 124, 'web'],
    ];
    for (const [files, exit_code, cause] of cases) {
      const job = await daemon.run(shop, files);
      expect(job, job.log).toMatchObject({ state: 'failed', exit_code, log: expect.stringContaining(cause) });
    }
    expect(existsSync(join(sshd.home, 'reached'))).toBe(false);
  });

  test("a target's allow rules are checked before the build, and again before the deployment", async () => {
    const mainOnly = [{ ...allowAll()[0], branches: ['main'], tags: [] }];
    const { sshd, daemon, shop } = await setUp(mainOnly);
    const files = site(
      { steps: [{ run: 'touch reached' }] },
      'echo up; mkdir out; until [ -e go ]; do sleep 0.05; done; touch out/a',
    );
    const job = await daemon.jobAt(shop.push(files));
    await daemon.printed(job, 'up');
    daemon.writeConfig({ targets: { web: { allow: [{ ...mainOnly[0], branches: ['other'] }] } } });
    await daemon.client.reload();
    writeFileSync(join(daemon.dataDir, 'repos/git/acme/shop/go'), '');
    expect((await daemon.ended(job)).exit_code).toBe(4);

    const next = await daemon.run(shop);
    expect([next.exit_code, next.log.includes('\nup\n')]).toEqual([4, false]);
    expect(existsSync(join(sshd.home, 'reached'))).toBe(false);
  });

  test('an annotated tag builds its commit, from a Dockerfile, with a cache that carries over', async () => {
    const { daemon, shop } = await setUp();
    const build = { image: { dockerfile: 'Dockerfile' }, cache: [{ name: 'count', path: '/cache' }] };
    const files = project(
      ['cat /made; echo . >>/cache/runs; echo "runs $(wc -l </cache/runs) tag $DYMPLOY_TAG"'],
      { build },
    );
    const first = await daemon.run(shop, {
      ...files,
      Dockerfile: `FROM ${TEST_IMAGE}\nRUN echo baked >/made\n`,
    });
    expect(first.log).toContain('\nbaked\nruns 1 tag \n');
    shop.git('tag', '-a', 'v1', '-m', 'v1');
    shop.git('push', 'origin', 'v1');
    const tagged = await daemon.ended(await daemon.finished((job) => job.ref === 'refs/tags/v1'));
    expect(tagged).toMatchObject({ commit: first.commit, log: expect.stringContaining('runs 2 tag v1') });
  });

  test('the containers of a killed daemon are gone before the next job runs', async () => {
    const { daemon, shop } = await setUp();
    const job = await daemon.jobAt(shop.push(project(['echo up; sleep 600'])));
    const leftovers = async () =>
      (await containersOf()).filter(({ Labels }) => Labels['dymploy.job'] === job.id);
    await daemon.printed(job, 'up');
    const next = await daemon.jobAt(shop.push(project(['echo next; sleep 600'])));
    await daemon.stop('SIGKILL');
    await until('a leftover', async () => (await leftovers()).length > 0);
    await daemon.restart();
    await daemon.printed(next, 'next');
    expect(await leftovers()).toEqual([]);
  });
});

test('without an engine the daemon starts, and a job fails saying so', async () => {
  const daemon = await scenario({
    config: { runner: undefined },
    env: { DOCKER_HOST: 'unix:///nonexistent/docker.sock' },
  });
  const job = await daemon.run(daemon.repository(), project(['true']));
  expect(job).toMatchObject({ state: 'failed', error: expect.stringContaining('/nonexistent/docker.sock') });
  expect(job.exit_code).toBeUndefined();
});

test('the clone runner checks out and builds nothing', async () => {
  const daemon = await scenario({ config: { runner: { kind: 'clone', params: { depth: 1 } } } });
  const job = await daemon.run(daemon.repository(), { ...project(['exit 1']), file: 'text' });
  expect(job).toMatchObject({ state: 'succeeded', kind: 'clone' });
  expect(readFileSync(join(daemon.dataDir, 'repos/git/acme/shop/file'), 'utf8')).toBe('text');
});

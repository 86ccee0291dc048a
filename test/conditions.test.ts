import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allowAll, forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, secretFile } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

const ran = ({ steps }) =>
  steps.filter(({ phase, state }) => phase === 'build' && state !== 'skipped').map(({ name }) => name);
const outcomes = ({ details }) => Object.fromEntries(details.targets.map(({ name, state }) => [name, state]));

test('a step compares with its own last success, so a failed push hides no change', async () => {
  const daemon = await scenario();
  const shop = daemon.repository();
  const steps = [
    { name: 'gate', run: 'test ! -e broken' },
    { name: 'api', run: 'true', when: { paths: ['api/**'] } },
    { name: 'code', run: 'true', when: { paths_ignore: ['**/*.md'] } },
    { name: 'release', run: 'true', when: { tags: ['v*'] } },
  ];
  expect(ran(await daemon.run(shop, project(steps)))).toEqual(['gate', 'api', 'code']);
  const docsOnly = await daemon.run(shop, { 'docs/a.md': '1' });
  expect(ran(docsOnly)).toEqual(['gate']);
  expect(docsOnly.log).toMatch(
    /api skipped: none of its paths changed.*release skipped: its condition excludes refs\/heads\/main/s,
  );

  expect(ran(await daemon.run(shop, { 'api/v1/a.ts': '1', broken: '' }))).toEqual(['gate']);
  shop.git('rm', 'broken');
  expect(ran(await daemon.run(shop))).toEqual(['gate', 'api', 'code']);
  expect(ran(await daemon.run(shop, { 'web/a.ts': '1' }))).toEqual(['gate', 'code']);
  expect(ran(await daemon.run(shop, project([...steps, { name: 'new', run: 'true' }])))).toEqual([
    'gate',
    'api',
    'code',
    'new',
  ]);
  shop.git('checkout', '-b', 'other');
  expect(ran(await daemon.run(shop))).toEqual(['gate', 'api', 'code', 'new']);
});

test('no step is skipped by paths in a retry, or when a submodule has moved', async () => {
  const daemon = await scenario();
  const shop = daemon.repository();
  const steps = [{ name: 'lib', run: 'touch made', when: { paths: ['lib/src/**'] } }];
  const first = await daemon.run(shop, project(steps, { artifact: { paths: ['made'] } }));
  const again = await daemon.ended(await daemon.client.retry(first.id));
  expect(again.steps.map(({ name }) => name)).toEqual(first.steps.map(({ name }) => name));
  expect(ran(again)).toEqual(['lib']);

  mkdirSync(join(shop.work, 'lib'));
  shop.git('update-index', '--add', '--cacheinfo', `160000,${first.commit},lib`);
  expect(ran(await daemon.run(shop))).toEqual(['lib']);
  expect(ran(await daemon.run(shop, { 'README.md': '1' }))).toEqual([]);
});

test('tags share a cache only with those that the server trusts as far', async () => {
  const allow = [{ provider: 'git', owner: 'acme', repositories: ['*'], tags: ['v*'] }];
  const daemon = await scenario({ config: { build_secrets: { npm: { file: secretFile('token'), allow } } } });
  const shop = daemon.repository();
  const step = 'echo found: $(ls ~/npm/); touch ~/npm/"${DYMPLOY_TAG:-main}"';
  await daemon.run(shop, project([step], { build: { cache: [{ name: 'npm', path: '/tmp/npm' }] } }));
  const found = [];
  for (const tag of ['test', 'v1', 'v2', 'nightly']) {
    shop.git('push', 'origin', `HEAD:refs/tags/${tag}`);
    const { log } = await daemon.ended(await daemon.finished(({ ref }) => ref === `refs/tags/${tag}`));
    found.push(/^found: (.*)$/m.exec(log)[1]);
  }
  expect(found).toEqual(['main', 'main', 'main v1', 'main']);
});

test('[skip ci] skips a push to a branch, but not its tag', async () => {
  const daemon = await scenario();
  const shop = daemon.repository();
  const commit = shop.push(project(['true']), 'Fix a typo\n\n[skip ci]');
  shop.git('push', 'origin', 'HEAD:refs/tags/v1');
  await daemon.jobAt(commit);
  expect((await daemon.client.jobs()).map((job) => job.ref)).toEqual(['refs/tags/v1']);
});

test('parallel steps run together with prefixed lines, and the first failure stops the others', async () => {
  const daemon = await scenario();
  const meet = (own, other) => `touch ${own}; until [ -e ${other} ]; do sleep 0.02; done; echo met`;
  const parallel = [
    { name: 'left', run: `${meet('a', 'b')}; touch c; sleep 600` },
    { name: 'right', run: `${meet('b', 'c')}; exit 7` },
  ];
  const job = await daemon.run(daemon.repository(), project([{ parallel }, { name: 'later', run: 'true' }]));
  expect(job.exit_code).toBe(7);
  expect(job.log.split('\n')).toEqual(expect.arrayContaining(['[left] met', '[right] met']));
  expect(job.steps.filter(({ phase }) => phase === 'build')).toMatchObject([
    { state: 'aborted' },
    { state: 'failed' },
  ]);
});

test('a build secret reaches only its step, is masked, and must be granted before anything runs', async () => {
  const file = join(scratchFolder(), 'token');
  writeFileSync(file, 'npm-0123456789\n', { mode: 0o600 });
  const allow = [{ ...allowAll()[0], branches: ['main'] }];
  const daemon = await scenario({ config: { build_secrets: { 'npm-token': { file, allow } } } });
  const shop = daemon.repository();
  const using = (secret) =>
    project([
      'echo "first <$TOKEN>"',
      { run: 'echo "second <$TOKEN> ${#TOKEN}"', secrets: { TOKEN: secret } },
    ]);
  const granted = await daemon.run(shop, using('npm-token'));
  expect(granted.log).toMatch(/^first <>$.*^second <\*\*\*> 14$/ms);

  const unknown = await daemon.run(shop, using('constructor'));
  shop.git('checkout', '-b', 'feature');
  for (const job of [unknown, await daemon.run(shop, using('npm-token'))]) {
    expect([job.exit_code, ran(job)]).toEqual([4, []]);
    expect(job.log).toContain('build_secrets.');
  }
});

suiteNeeding([SSHD], 'conditions on targets', () => {
  test("the server's allowed_targets binds promotions, retries and secrets jobs as it does builds", async () => {
    const sshd = await forThisTest(startSshd());
    const daemon = await scenario({
      config: { targets: { web: { ...sshd.settings, allow: allowAll(), approval: true } } },
    });
    const deploy = { target: 'web', steps: [{ run: 'touch deployed' }] };
    const shop = daemon.repository();
    const held = await daemon.run(shop, project(['touch made'], { artifact: { paths: ['made'] }, deploy }));
    daemon.writeConfig({ runner: { params: { allowed_targets: ['other'] } } });
    await daemon.restart();
    await expect(daemon.client.promote(held.id, {})).rejects.toMatchObject({ status: 403 });
    const secrets = await daemon.client.queue({ repo: shop.name, ref: 'main', secrets: true });
    for (const job of [secrets, await daemon.client.retry(held.id)]) {
      expect((await daemon.ended(job)).error).toContain('allowed targets: [other]');
    }
    expect(existsSync(join(sshd.home, 'deployed'))).toBe(false);
  });

  test('a deployment compares with what is live, builds whole, and leaves an excluded target alone', async () => {
    const sshd = await forThisTest(startSshd());
    const only = (refs) => ({
      ...sshd.settings,
      allow: [{ provider: 'git', owner: 'acme', repositories: ['*'], ...refs }],
    });
    const daemon = await scenario({
      config: { targets: { staging: only({ branches: ['main'] }), production: only({ tags: ['v*'] }) } },
    });
    const shop = daemon.repository();
    const targets = [
      { name: 'staging', when: { branches: ['main'], paths: ['app/**'] } },
      { name: 'production', when: { tags: ['v*'] } },
    ];
    const files = project(
      [
        { name: 'gate', run: 'test ! -e broken' },
        { name: 'assets', run: 'echo made >made', when: { paths: ['assets/**'] } },
      ],
      {
        artifact: { paths: ['made'] },
        deploy: { targets, steps: [{ run: 'echo "$DYMPLOY_COMMIT" >"$DYMPLOY_TARGET"' }] },
      },
    );
    expect(outcomes(await daemon.run(shop, files))).toEqual({
      staging: 'succeeded',
      production: 'not_applicable',
    });

    const docs = await daemon.run(shop, { 'README.md': '1' });
    expect([docs.state, ran(docs), outcomes(docs).staging]).toEqual([
      'succeeded',
      ['gate'],
      'not_applicable',
    ]);
    expect((await daemon.run(shop, { 'app/a': '1', broken: '' })).state).toBe('failed');
    shop.git('rm', 'broken');
    const mended = await daemon.run(shop);
    expect(ran(mended)).toEqual(['gate', 'assets']);

    shop.git('checkout', '-b', 'feature');
    const feature = await daemon.run(shop, { 'app/a': '2' });
    expect([feature.state, outcomes(feature)]).toEqual([
      'succeeded',
      { staging: 'not_applicable', production: 'not_applicable' },
    ]);
    await expect(daemon.client.promote(feature.id, { target: 'production', force: true })).rejects.toThrow();
    expect(outcomes(await daemon.ended(await daemon.client.retry(feature.id)))).toEqual(outcomes(feature));
    expect(readFileSync(join(sshd.home, 'staging'), 'utf8')).toBe(`${mended.commit}\n`);
    expect(existsSync(join(sshd.home, 'production'))).toBe(false);
  });
});

test('with submodules off, an artifact that would hold one fails', async () => {
  const daemon = await scenario();
  const shop = daemon.repository();
  mkdirSync(join(shop.work, 'lib'));
  shop.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},lib`);
  const files = (more) => ({
    ...project(['true'], { artifact: { paths: ['*'] } }),
    '.gitmodules': `[submodule "lib"]\npath = lib\nurl = ../lib.git\n${more}`,
  });
  const failed = await daemon.run(shop, files(''));
  expect([failed.exit_code, failed.log]).toEqual([
    3,
    expect.stringContaining('"lib" would be shipped empty'),
  ]);
  expect((await daemon.run(shop, files('update = none\n'))).state).toBe('succeeded');
});

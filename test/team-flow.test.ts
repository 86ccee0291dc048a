import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadConfig } from '@dymploy/config';
import { DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import { POSTGRES } from '@dymploy/testkit/docker-postgres';
import { copyNodePostgres, examplePath } from '@dymploy/testkit/examples';
import { GITEA, startGitea } from '@dymploy/testkit/gitea';
import { until } from '@dymploy/testkit/process';
import { REGISTRY, startRegistry } from '@dymploy/testkit/registry';
import { REHEARSAL, startRehearsal } from '@dymploy/testkit/rehearsal';
import { allowAll, forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { secretFile } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, test } from 'vitest';

const outcomes = ({ details }) =>
  Object.fromEntries((details?.targets ?? []).map(({ name, state }) => [name, state]));
const pullRequests = (rule = {}) => [{ ...allowAll('gitea')[0], pull_requests: ['main'], ...rule }];

suiteNeeding([GITEA], 'a team on Gitea', () => {
  let gitea;
  beforeAll(async () => {
    gitea = await startGitea();
  });
  afterAll(() => gitea?.stop());

  async function setUp(name, config) {
    const webhooks = { gitea: { ...gitea.settings, report_status: true, poll_interval: '0s' } };
    const daemon = await scenario({ config: { webhooks, ...config } });
    const repository = await gitea.createRepository(`acme/${name}`);
    const jobFor = (ref, commit) =>
      until(`a job of ${ref}`, async () =>
        (await daemon.client.jobs()).find((job) => job.ref === ref && job.commit === commit),
      );
    /** The newest state of each context, once this many have ended. */
    const statuses = (commit, count) =>
      until(`${count} statuses`, async () => {
        const all = await repository.statuses(commit);
        const newest = Object.fromEntries(all.map(({ context, state }) => [context, state]));
        return Object.values(newest).filter((state) => state !== 'pending').length >= count && newest;
      });
    return {
      daemon,
      repository,
      jobFor,
      statuses,
      listen: () => repository.addWebhook(`${daemon.url}/hooks/gitea`),
      built: async (ref, commit) => daemon.ended(await jobFor(ref, commit)),
    };
  }

  suiteNeeding([DOCKER, POSTGRES, REHEARSAL], 'with examples/node-postgres', () => {
    test('a branch, its pull request, the merge and a tag', { timeout: 900_000 }, async () => {
      const staging = await forThisTest(startRehearsal());
      const production = await forThisTest(startRehearsal());
      const served = async (machine) => JSON.parse(await machine.run('curl -fsS localhost:4000')).revision;
      const example = loadConfig(examplePath('split-config/config.yaml'));
      const { daemon, repository, statuses, listen, built } = await setUp('shop', {
        runner: undefined,
        policy: example.policy,
        targets: {
          staging: { ...staging.settings, allow: example.targets.staging.allow },
          production: { ...production.settings, allow: example.targets.production.allow },
        },
      });
      repository.push({ 'README.md': 'A shop' });
      await until('main', () => gitea.api('GET', '/repos/acme/shop/branches/main'));
      await listen();

      repository.git('checkout', '-b', 'feature');
      await copyNodePostgres(repository.work);
      const source = readFileSync(join(repository.work, 'src/visits.js'), 'utf8');
      const broken = repository.push({ 'src/visits.js': source.replace('count(*)', 'count(*) * 2') });
      const failed = await built('refs/heads/feature', broken);
      expect(failed, failed.log).toMatchObject({ state: 'failed', exit_code: 1 });
      expect(failed.log).toMatch(/^\[test\] .*ERR_ASSERTION/m);
      expect(await statuses(broken, 1)).toEqual({ dymploy: 'failure' });

      const mended = repository.push({ 'src/visits.js': source });
      const branch = await built('refs/heads/feature', mended);
      expect(branch.state, branch.log).toBe('succeeded');
      expect(outcomes(branch)).toEqual({ staging: 'not_applicable', production: 'not_applicable' });
      const [lint, tests] = ['lint', 'test'].map((name) => branch.steps.find((step) => step.name === name));
      expect(tests.started_at < lint.finished_at && lint.started_at < tests.finished_at).toBe(true);

      const pull = await repository.openPullRequest();
      const proposed = await built(`refs/pull/${pull.number}/head`, mended);
      expect(proposed.state, proposed.log).toBe('succeeded');
      expect(await statuses(mended, 2)).toEqual({ dymploy: 'success', 'dymploy/pull-request': 'success' });
      for (const machine of [staging, production]) expect(await machine.run('ls ~deploy')).toBe('');

      const merge = await pull.merge();
      const merged = await built('refs/heads/main', merge);
      expect(outcomes(merged), merged.log).toEqual({ staging: 'succeeded', production: 'not_applicable' });
      expect(await served(staging)).toBe(merge);
      expect(await production.run('ls ~deploy')).toBe('');
      expect(await statuses(merge, 1)).toEqual({ dymploy: 'success' });

      repository.git('fetch', 'origin');
      repository.git('tag', '-a', 'v1.0.0', '-m', 'Open the shop', merge);
      await repository.publish('v1.0.0');
      const tagged = await built('refs/tags/v1.0.0', merge);
      expect(outcomes(tagged), tagged.log).toEqual({ staging: 'not_applicable', production: 'succeeded' });
      expect(await served(production)).toBe(merge);
      const states = async () => (await repository.statuses(merge)).map(({ state }) => state);
      await until(
        "the tag's status",
        async () => (await states()).filter((s) => s === 'success').length === 2,
      );
      expect(daemon.output()).not.toContain('level=ERROR');
    });
  });

  test('a commit that is pushed and in a pull request keeps two statuses', async () => {
    const { repository, statuses, listen } = await setUp('statuses', { policy: pullRequests() });
    repository.push(project(['test -z "$DYMPLOY_PULL_REQUEST"']));
    await listen();
    const commit = repository.commit();
    await repository.openPullRequest();
    expect(await statuses(commit, 2)).toEqual({ dymploy: 'success', 'dymploy/pull-request': 'failure' });
  });

  test("a new push replaces a pull request's running job", async () => {
    const policy = pullRequests({ branches: [] });
    const { daemon, repository, jobFor, statuses, listen, built } = await setUp('replaced', { policy });
    repository.push();
    await listen();
    const first = repository.commit(project(['echo up; sleep 600']));
    const pull = await repository.openPullRequest();
    const slow = await jobFor('refs/pull/1/head', first);
    await daemon.printed(slow, 'up');

    const second = repository.commit(project(['true']));
    await pull.push();
    expect((await built('refs/pull/1/head', second)).state).toBe('succeeded');
    expect((await daemon.ended(slow)).state).toBe('aborted');
    expect(await statuses(first, 1)).toEqual({ 'dymploy/pull-request': 'error' });
    expect(await statuses(second, 1)).toEqual({ 'dymploy/pull-request': 'success' });
  });

  test("a fork's pull request needs forks: true, and is refused on the host runner", async () => {
    const policy = pullRequests({ branches: [] });
    const { daemon, repository, listen, built } = await setUp('closed', { policy });
    repository.push();
    await listen();
    repository.commit(project(['echo ran']));
    const pull = await repository.openPullRequest({ fork: true });
    await until('the refusal', () => /forks/.test(daemon.output()));
    expect(await daemon.client.jobs()).toEqual([]);

    daemon.writeConfig({ policy: [{ ...policy[0], forks: true }] });
    await daemon.client.reload();
    const commit = repository.commit();
    await pull.push();
    const job = await built('refs/pull/1/head', commit);
    expect(job).toMatchObject({ state: 'failed', log: expect.stringMatching(/fork/) });
    expect(job.log.split('\n')).not.toContain('ran');
  });

  test("a signed payload cannot pass a fork's pull request off as the repository's own", async () => {
    const policy = pullRequests({ branches: [] });
    const { daemon, repository, built } = await setUp('claimed', { policy });
    repository.push();
    const commit = repository.commit(project(['echo ran']));
    await repository.openPullRequest({ fork: true });
    const body = JSON.stringify({
      action: 'opened',
      number: 1,
      repository: { name: 'claimed', owner: { login: 'acme' } },
      pull_request: {
        head: { ref: 'feature', sha: commit, repo: { id: 1 } },
        base: { ref: 'main', repo: { id: 1 } },
      },
    });
    const signature = createHmac('sha256', gitea.secret).update(body).digest('hex');
    const post = () =>
      daemon.post(body, { 'x-gitea-event': 'pull_request', 'x-gitea-signature': signature }, '/hooks/gitea');
    expect(await post()).toBe('403 forbidden');

    daemon.writeConfig({ policy: [{ ...policy[0], forks: true }] });
    await daemon.client.reload();
    expect(await post()).toBe('202 accepted');
    const job = await built('refs/pull/1/head', commit);
    await daemon.restart();
    for (const { state, log } of [job, await daemon.ended(await daemon.client.retry(job.id))]) {
      expect([state, log]).toEqual(['failed', expect.stringContaining("a fork's pull request")]);
    }
  });

  test('pull requests that move while the daemon is down are built, and old or closed ones are not', async () => {
    const webhooks = { gitea: { ...gitea.settings, poll_interval: '1s' } };
    const policy = pullRequests({ branches: [] });
    const { daemon, repository, built } = await setUp('missed', { webhooks, policy });
    repository.push(project(['true']));
    const propose = (head, more) => repository.openPullRequest({ head, ...more });
    repository.commit();
    await propose('old');
    const moved = await propose('moved');
    await daemon.stop();
    daemon.writeConfig({ policy: [{ ...policy[0], repositories: ['missed'] }] });
    await daemon.restart();
    // With no webhook, only a poll that follows the first sight can find this.
    await until('a poll', async () => {
      repository.commit();
      await moved.push();
      await sleep(1200);
      return (await daemon.client.jobs()).length > 0;
    });

    await daemon.stop();
    const commit = repository.commit();
    await moved.push();
    await (await propose('closed')).close();
    await propose('foreign', { fork: true });
    await propose('new');
    await daemon.restart();
    for (const number of [2, 5])
      expect((await built(`refs/pull/${number}/head`, commit)).state).toBe('succeeded');
    const refs = new Set((await daemon.client.jobs()).map(({ ref }) => ref));
    expect(refs).toEqual(new Set(['refs/pull/2/head', 'refs/pull/5/head']));
  });

  suiteNeeding([DOCKER, REGISTRY], 'with forks allowed', () => {
    test("a fork gets no secret, an empty cache, and its main is not the repository's", async () => {
      const registry = await forThisTest(startRegistry({ login: false }));
      const build = {
        image: { from: await registry.push('public:1') },
        cache: [{ name: 'notes', path: '/cache' }],
      };
      const { repository, listen, built } = await setUp('open', {
        runner: undefined,
        policy: pullRequests({ branches: ['main'], forks: true }),
        build_secrets: { token: { file: secretFile('npm-0123456789'), allow: allowAll('gitea') } },
      });
      const report = {
        name: 'report',
        run: `echo "cache <$(cat /cache/notes)> branch <$DYMPLOY_BRANCH> pull <$DYMPLOY_PULL_REQUEST>"
          echo "by-\${DYMPLOY_BRANCH:-fork}" >/cache/notes`,
      };
      const secret = { name: 'secret', run: 'test ${#TOKEN} = 14', secrets: { TOKEN: 'token' } };
      const onMainOnly = project([report, { ...secret, when: { branches: ['main'] } }], { build });
      const secretStep = (job) => job.steps.find(({ name }) => name === 'secret').state;
      await listen();
      const first = await built('refs/heads/main', repository.push(onMainOnly));
      expect(secretStep(first), first.log).toBe('succeeded');
      // A cache written with secrets is never copied, so only this one could reach a pull request.
      await built('refs/heads/main', repository.push(project([report], { build })));

      const proposal = repository.commit(onMainOnly);
      const pull = await repository.openPullRequest({ fork: true, head: 'main' });
      async function propose(files) {
        const commit = repository.commit(files);
        await pull.push();
        return built('refs/pull/1/head', commit);
      }
      for (const job of [await built('refs/pull/1/head', proposal), await propose()]) {
        expect(job.log).toContain('\ncache <> branch <> pull <1>\n');
        expect([job.state, secretStep(job)]).toEqual(['succeeded', 'skipped']);
      }
      expect(await propose(project([secret], { build }))).toMatchObject({
        exit_code: 4,
        log: expect.stringContaining('pull requests get no secrets'),
      });
      expect(await propose(project(['true']))).toMatchObject({
        state: 'failed',
        error: expect.stringContaining(TEST_IMAGE),
      });

      const last = await built('refs/heads/main', repository.push(onMainOnly));
      expect(last.log).toContain('\ncache <by-main> branch <main> pull <>\n');
    });
  });
});

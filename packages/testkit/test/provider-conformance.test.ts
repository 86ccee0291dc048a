// One suite for every provider: Gitea is a real server, and the others are stand-ins that serve real git.
import { createHmac } from 'node:crypto';
import { describeCommits } from '@dymploy/checkout';
import type { Provider } from '@dymploy/provider-contract';
import { createBitbucketProvider } from '@dymploy/providers-bitbucket';
import { createGitProvider } from '@dymploy/providers-git';
import { createGiteaProvider } from '@dymploy/providers-gitea';
import { createGithubProvider } from '@dymploy/providers-github';
import { createGitlabProvider } from '@dymploy/providers-gitlab';
import { createSourcehutProvider } from '@dymploy/providers-sourcehut';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startBitbucket } from '../src/bitbucket.ts';
import { hubSignature, startStandIn } from '../src/forge-stand-in.ts';
import { GITEA, startGitea } from '../src/gitea.ts';
import { startGithub } from '../src/github.ts';
import { startGitlab } from '../src/gitlab.ts';
import { startHookReceiver } from '../src/hook-receiver.ts';
import { freePort, until } from '../src/process.ts';
import { fromDebian } from '../src/requirement.ts';
import { secretFile } from '../src/scratch.ts';
import { startSourcehut } from '../src/sourcehut.ts';
import { suiteNeeding } from '../src/suite.ts';

const startPlainGit = (options) =>
  startStandIn(
    ({ secret, token }) => ({
      sign: (_, body, id) => ({
        headers: { 'x-dymploy-delivery': id, 'x-hub-signature-256': hubSignature(secret, body) },
        body,
      }),
      pushed: ({ name }, updates) =>
        updates.map(({ ref, after, commit }) => [
          '',
          { repository: name, ref, commit: after, message: commit?.message },
        ]),
      mayClone: ({ isPrivate }, login) => !isPrivate || login === `git:${token}`,
    }),
    options,
  );

async function startSigningGitea() {
  const gitea = await startGitea();
  const sign = (event, body) => ({
    headers: {
      'x-gitea-event': event,
      'x-gitea-signature': createHmac('sha256', gitea.secret).update(body).digest('hex'),
    },
  });
  return { ...gitea, sign };
}

const HUB_STATES = ['pending', 'pending', 'success', 'failure', 'error'];
const FORGES = {
  git: { create: createGitProvider, start: startPlainGit },
  github: { create: createGithubProvider, start: startGithub, event: 'x-github-event', states: HUB_STATES },
  gitea: {
    create: createGiteaProvider,
    start: startSigningGitea,
    event: 'x-gitea-event',
    states: HUB_STATES,
    needs: [GITEA],
  },
  gitlab: {
    create: createGitlabProvider,
    start: startGitlab,
    event: 'x-gitlab-event',
    owner: 'acme/web',
    states: ['pending', 'running', 'success', 'failed', 'failed'],
    signsBody: false,
  },
  bitbucket: {
    create: createBitbucketProvider,
    start: startBitbucket,
    event: 'x-event-key',
    states: ['INPROGRESS', 'INPROGRESS', 'SUCCESSFUL', 'FAILED', 'FAILED'],
  },
  sourcehut: {
    create: createSourcehutProvider,
    start: startSourcehut,
    event: 'x-webhook-event',
    owner: '~acme',
    namesNewRefs: false,
    privateOverHttp: false,
  },
};

const MAIN = 'refs/heads/main';
const { signal } = new AbortController();

for (const [name, kind] of Object.entries(FORGES)) {
  const {
    create,
    owner = 'acme',
    states,
    signsBody = true,
    namesNewRefs = true,
    privateOverHttp = true,
  } = kind;
  const hasPullRequests = !!states;

  suiteNeeding(kind.needs ?? [fromDebian(['openssl'], ['openssl'])], `the ${name} provider`, () => {
    let forge: Awaited<ReturnType<typeof kind.start>>;
    let provider: Provider;
    let count = 0;
    beforeAll(async () => {
      forge = await kind.start({ tls: true });
      provider = create(name, forge.settings);
    });
    afterAll(() => forge?.stop());

    const anonymous = () => create(name, { url: forge.settings.url, ca_file: forge.settings.ca_file });

    /** A repository whose `main` has one commit, and whose webhook reaches the provider. */
    async function setUp(isPrivate = privateOverHttp) {
      const repository = { provider: name, owner, repo: `shop${++count}` };
      const hosted = await forge.createRepository(`${owner}/${repository.repo}`, { isPrivate });
      const receiver = await startHookReceiver(provider);
      onTestFinished(receiver.stop);
      await hosted.addWebhook(receiver.url);
      const first = hosted.commit({}, 'First');
      await hosted.publish('main');
      await until('the first delivery', () => receiver.events.length);
      receiver.events.length = 0;

      /** Takes the next event about a matching ref, resolved as admission does it. */
      async function next(matches) {
        const isWanted = (event) => matches(event.ref ?? event.revision?.ref ?? '', event);
        const event = await until('an event', () => receiver.events.find(isWanted), 30_000);
        receiver.events.splice(receiver.events.indexOf(event), 1);
        if (event.needsTip)
          event.revision.commit = await provider.findTip(event.revision, event.revision.ref, signal);
        return event;
      }
      return { repository, hosted, receiver, first, next, nextOn: (ref) => next((named) => named === ref) };
    }

    /** A real delivery of a push, and a way to sign another body as that event. */
    async function capturePush() {
      const { hosted, receiver, nextOn } = await setUp();
      const commit = hosted.commit();
      await hosted.publish('main');
      await nextOn(MAIN);
      const request = receiver.requests.findLast(({ body }) => body.includes(commit));
      const withBody = (body) => ({
        ...request,
        headers: forge.sign(request.headers[kind.event], body).headers,
        body: Buffer.from(body),
      });
      return { request, withBody };
    }

    test('reports a push with its message, and a branch that was reset', async () => {
      const { repository, hosted, receiver, first, nextOn } = await setUp();
      const commit = hosted.commit({}, 'Ship 🎉 [skip ci]');
      await hosted.publish('main');
      const event = await nextOn(MAIN);
      expect(event).toMatchObject({ type: 'push', revision: { ...repository, ref: MAIN, commit } });
      expect(event.revision.pullRequest).toBeUndefined();
      expect(event.message.trim()).toBe('Ship 🎉 [skip ci]');

      await hosted.publish(`${first}:${MAIN}`);
      expect((await nextOn(MAIN)).revision.commit).toBe(first);
      expect(receiver.ids).not.toContain(undefined);
      expect(new Set(receiver.ids).size).toBe(receiver.ids.length);
    });

    test('reports several refs, with odd names and annotated tags, and their deletion', async () => {
      const { repository, hosted, receiver, first, next, nextOn } = await setUp();
      const refs = [`refs/heads/#1/a'b"50%+é`, 'refs/tags/light', 'refs/tags/v1'];
      hosted.git('branch', refs[0].slice('refs/heads/'.length));
      hosted.git('tag', 'light');
      hosted.git('tag', '--annotate', '--message', 'One', 'v1');
      const expectEvents = async (eventFor) => {
        if (!namesNewRefs)
          return expect(await next(() => true)).toMatchObject({ type: 'changed', repository });
        for (const ref of refs) expect(await nextOn(ref)).toMatchObject(eventFor(ref));
      };

      await hosted.publish(...refs);
      await expectEvents((ref) => ({ type: 'push', revision: { ...repository, ref, commit: first } }));
      for (const ref of refs) expect(await provider.findTip(repository, ref, signal)).toBe(first);
      expect(await provider.listRefs(repository, signal)).toEqual(
        new Map([MAIN, ...refs].map((ref) => [ref, first])),
      );

      await hosted.publish(...refs.map((ref) => `:${ref}`));
      await expectEvents((ref) => ({ type: 'delete', repository, ref }));
      expect(await provider.findTip(repository, refs[2], signal)).toBeUndefined();
      expect(receiver.refused).toBe(0);
    });

    test('authenticates only what the forge sent, and ignores other events', async () => {
      const { request } = await capturePush();
      const { hook } = provider;
      expect(hook.authenticate(request)).toBe(true);
      expect(hook.authenticate({ ...request, headers: {} })).toBe(false);
      const other = create(name, { ...forge.settings, secret_file: secretFile('another secret') });
      expect(other.hook.authenticate(request)).toBe(false);
      const altered = { ...request, body: Buffer.concat([request.body, Buffer.from(' ')]) };
      expect(hook.authenticate(altered)).toBe(!signsBody);
      for (const value of ['', 'sha256=', 'é'.repeat(32), 'é'.repeat(71), ['a', 'b']]) {
        const headers = Object.fromEntries(Object.keys(request.headers).map((key) => [key, value]));
        expect(hook.authenticate({ ...request, headers })).toBe(false);
      }
      for (const event of kind.event ? ['ping', 'constructor'] : []) {
        const headers = { ...request.headers, [kind.event]: event };
        expect(hook.parse({ ...request, headers, body: Buffer.from('?') }).events).toEqual([]);
      }
    });

    test('calls a bad body malformed, and never lets a bad name through', async () => {
      const { request, withBody } = await capturePush();
      const text = request.body.toString();
      const bad = [
        '',
        '{',
        'null',
        '[]',
        '{}',
        '"x"',
        text.replace('{', `{"deep":${'['.repeat(64)}${']'.repeat(64)},`),
        text.replaceAll(/shop\d+/g, '..'),
        text.replaceAll('main', 'a..b'),
        text.replaceAll(/[0-9a-f]{40}/g, '--upload-pack'),
      ];
      for (const body of bad) {
        expect(provider.hook.authenticate(withBody(body))).toBe(true);
        expect(provider.hook.parse(withBody(body)), body).toBe('malformed');
      }

      const damage = fc.tuple(fc.nat(), fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant(undefined)));
      let fields = 0;
      JSON.parse(text, (_, value) => (++fields ? value : value));
      const survives = fc.property(damage, ([index, junk]) => {
        let seen = 0;
        const payload = JSON.parse(text, (_, value) => (seen++ === index % fields ? junk : value));
        const delivery = provider.hook.parse({
          ...request,
          body: Buffer.from(JSON.stringify(payload) ?? ''),
        });
        for (const { revision } of delivery.events?.filter(({ type }) => type === 'push') ?? []) {
          expect(`${revision.ref} ${revision.commit}`).toMatch(/^refs\/\S+ [0-9a-f]{40}$/);
          expect(`${revision.owner}/${revision.repo}`).toMatch(/^~?[\w./-]+$/);
        }
      });
      fc.assert(survives, { seed: 5, numRuns: 500 });
    });

    test('describes commits', async () => {
      const { repository, hosted, first } = await setUp();
      const time = Number(hosted.git('log', '-1', '--format=%ct')) * 1000;
      const facts = await provider.describe([{ ...repository, ref: MAIN, commit: first }], signal);
      expect(facts).toEqual(new Map([[first, { time, message: 'First' }]]));
    });

    test('with no secret or credential, reads public repositories only, and has no hook or statuses', async () => {
      const [open, closed] = [await setUp(false), await setUp(true)];
      expect(anonymous().hook).toBeUndefined();
      expect(anonymous().postStatus).toBeUndefined();
      expect(await anonymous().findTip(open.repository, MAIN, signal)).toBe(open.first);
      await expect(anonymous().findTip(closed.repository, MAIN, signal)).rejects.toThrow();
    });

    test('keeps the credential out of addresses and errors, and stops when told', async () => {
      const { repository } = await setUp();
      expect((await provider.remote(repository, signal)).url).toMatch(/^https?:\/\/127\.0\.0\.1:\d+\/[^@]+$/);
      const url = `http://127.0.0.1:${await freePort()}`;
      const down = create(name, { ...(forge.tokenSettings ?? forge.settings), url });
      const error = await down.findTip(repository, MAIN, signal).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(Error);
      expect(error.message).not.toContain(forge.token);
      await expect(provider.findTip(repository, MAIN, AbortSignal.abort(new Error('late')))).rejects.toThrow(
        'late',
      );
    });

    if (states) {
      test('posts each state, also twice, and gives up on a commit that is not there', async () => {
        const { repository, hosted, first } = await setUp();
        const revision = { ...repository, ref: MAIN, commit: first };
        const status = { context: 'dymploy', description: 'Run #1' };
        for (const [index, state] of ['queued', 'running', 'success', 'failure', 'error'].entries()) {
          await provider.postStatus(revision, { ...status, state }, signal);
          await provider.postStatus(revision, { ...status, state }, signal);
          expect((await hosted.statuses(first)).at(-1)).toMatchObject({
            state: states[index],
            description: 'Run #1',
          });
        }
        for (const gone of [{ repo: 'gone' }, { commit: 'a'.repeat(40) }]) {
          const posting = provider.postStatus(
            { ...revision, ...gone },
            { ...status, state: 'success' },
            signal,
          );
          await expect(posting).rejects.toMatchObject({ permanent: true });
        }
      });
    } else {
      test('has no statuses', () => expect(provider.postStatus).toBeUndefined());
    }

    if (hasPullRequests) {
      test.for([
        { from: 'a branch', head: 'feature', fork: false },
        { from: "a fork's main", head: 'main', fork: true },
      ])('follows a pull request from $from', async ({ head, fork }) => {
        const { repository, hosted, first, next } = await setUp();
        // Gitea may report the first push late, and Bitbucket does not tell an edit from a push.
        const mayRepeat = name === 'gitea' || name === 'bitbucket';
        const seen = [];
        const isRepeat = ({ revision }) => mayRepeat && seen.some((id) => id.startsWith(revision?.commit));
        const nextOfPull = () => next((ref, event) => /^refs\/(?!heads|tags)/.test(ref) && !isRepeat(event));
        const expectFetchable = async (commit) => {
          const { revision } = await nextOfPull();
          expect(revision).toMatchObject({
            ...repository,
            commit,
            pullRequest: { number: 1, base: 'main', fork },
          });
          expect(await provider.findTip(repository, revision.ref, signal)).toBe(commit);
          const fetched = await describeCommits(await provider.remote(revision, signal), [revision]);
          expect([...fetched.keys()]).toEqual([commit]);
          expect(await provider.pullRequests.find(repository, revision.ref, signal)).toEqual(
            revision.pullRequest,
          );
          const listed = await provider.pullRequests.list(repository, signal);
          expect([...listed].map(([ref, id]) => [ref, id.slice(0, 12)])).toEqual([
            [revision.ref, commit.slice(0, 12)],
          ]);
          seen.push(commit);
          return revision;
        };

        const opened = hosted.commit({ a: '1' });
        const pull = await hosted.openPullRequest({ head, fork });
        await expectFetchable(opened);
        const pushed = hosted.commit({ a: '2' });
        await pull.push();
        const revision = await expectFetchable(pushed);
        await provider.postStatus(
          revision,
          { state: 'success', context: 'dymploy/pr', description: 'ok' },
          signal,
        );
        expect(await provider.findTip(repository, MAIN, signal)).toBe(first);
        expect([...(await provider.listRefs(repository, signal)).keys()]).not.toContain(revision.ref);

        await pull.edit();
        await pull.close();
        expect(await nextOfPull()).toMatchObject({ type: 'delete', repository, ref: revision.ref });
        for (const ref of [revision.ref, revision.ref.replace('/1/', '/99/')])
          expect(await provider.pullRequests.find(repository, ref, signal)).toBeUndefined();
      });

      test("tells a public repository's pull requests apart with no credential", async () => {
        const { repository, hosted } = await setUp(false);
        await hosted.publish('main:refs/heads/release');
        hosted.commit({ a: '1' });
        await hosted.openPullRequest({ base: 'release' });
        await hosted.openPullRequest({ fork: true });
        const { list, find } = anonymous().pullRequests;
        const refs = [...(await list(repository, signal)).keys()];
        expect(await Promise.all(refs.map((ref) => find(repository, ref, signal)))).toEqual([
          { number: 1, base: 'release', head: 'feature', fork: false },
          { number: 2, base: 'main', fork: true },
        ]);
      });
    }
  });
}

import { createRequire } from 'node:module';
import { hubSignature } from '@dymploy/testkit/forge-stand-in';
import { secretFile } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import { createGithubProvider } from '../src/index.ts';

const SECRET = "It's a Secret to Everybody";
const { hook } = createGithubProvider('github', {
  url: 'https://github.example.test',
  secret_file: secretFile(SECRET),
});
const definitions = createRequire(import.meta.url)('@octokit/webhooks-examples');
const examples = (event) => definitions.find(({ name }) => name === event).examples;
const request = (body, headers) => ({ headers, query: new URLSearchParams(), body: Buffer.from(body) });
const parse = (event, payload) => hook.parse(request(JSON.stringify(payload), { 'x-github-event': event }));
const push = examples('push').find(({ deleted }) => !deleted);

test("accepts the signature in GitHub's documentation", () => {
  const signature = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
  expect(hook.authenticate(request('Hello, World!', { 'x-hub-signature-256': signature }))).toBe(true);
});

test('reads every example of a push', () => {
  const types = examples('push').map((payload) => {
    const { ref, after, deleted, repository, installation, head_commit } = payload;
    const where = {
      provider: 'github',
      owner: repository.owner.login,
      repo: repository.name,
      installation: installation?.id,
    };
    const { events } = parse('push', payload);
    expect(events).toEqual([
      deleted
        ? { type: 'delete', repository: where, ref }
        : { type: 'push', revision: { ...where, ref, commit: after }, message: head_commit.message },
    ]);
    return events[0].type;
  });
  expect(new Set(types)).toEqual(new Set(['push', 'delete']));
});

test('reads every example of a pull request', () => {
  const types = { opened: 'push', reopened: 'push', synchronize: 'push', closed: 'delete' };
  for (const payload of examples('pull_request')) {
    const { events } = parse('pull_request', payload);
    const { number, head, base } = payload.pull_request;
    const ref = `refs/pull/${number}/head`;
    const pullRequest = { number, base: base.ref, fork: head.repo.full_name !== base.repo.full_name };
    const expected = {
      push: [{ type: 'push', revision: { ref, commit: head.sha, pullRequest } }],
      delete: [{ type: 'delete', ref }],
    };
    expect(events).toMatchObject(expected[types[payload.action]] ?? []);
  }
});

test('ignores every example of every other event', () => {
  const others = definitions.filter(({ name }) => name !== 'push' && name !== 'pull_request');
  expect(others.length).toBeGreaterThan(40);
  for (const { name, examples } of others) {
    for (const payload of examples) expect(parse(name, payload).events).toEqual([]);
  }
});

test('takes a pull request of unknown origin for a fork', () => {
  const payload = structuredClone(examples('pull_request').find(({ action }) => action === 'opened'));
  const isFork = () => parse('pull_request', payload).events[0].revision.pullRequest.fork;
  expect(isFork()).toBe(false);
  payload.pull_request.head.repo = null;
  expect(isFork()).toBe(true);
  payload.pull_request.base.repo = null;
  expect(isFork()).toBe(true);
});

test('peels an annotated tag, or asks for its tip', () => {
  const tag = { ...push, ref: 'refs/tags/v1', after: 'a'.repeat(40) };
  expect(parse('push', tag).events[0].revision.commit).toBe(push.head_commit.id);
  expect(parse('push', { ...tag, head_commit: null }).events[0].needsTip).toBe(true);
});

test('reads a form, signed as it was sent, and JSON that is labelled as one', () => {
  const json = JSON.stringify({ ...push, head_commit: { ...push.head_commit, message: 'a+b & 🎉' } });
  for (const body of [new URLSearchParams({ payload: json }).toString(), json]) {
    const sent = request(body, {
      'content-type': 'application/x-www-form-urlencoded',
      'x-github-event': 'push',
      'x-hub-signature-256': hubSignature(SECRET, body),
    });
    expect(hook.authenticate(sent)).toBe(true);
    expect(hook.parse(sent).events).toMatchObject([{ message: 'a+b & 🎉' }]);
  }
});

test('builds the address from the settings, whatever the payload says', async () => {
  const { revision } = parse('push', push).events[0];
  const provider = createGithubProvider('github', { url: 'https://github.example.test' });
  expect(await provider.remote(revision)).toEqual({
    url: `https://github.example.test/${push.repository.full_name}.git`,
  });
});

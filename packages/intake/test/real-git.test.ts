import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { createGitProvider } from '@dymploy/providers-git';
import { createRepository } from '@dymploy/testkit/git';
import { until } from '@dymploy/testkit/process';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { afterEach, expect, test, vi } from 'vitest';
import { jobFor, MAIN, openTestIntake, pushOf, RULE, SHOP } from './harness.ts';

afterEach(() => vi.unstubAllEnvs());

async function setUp(options) {
  const url = scratchFolder('forge');
  const repository = createRepository(join(url, 'acme/shop.git'));
  const rules = [{ ...RULE, repositories: ['shop'] }];
  return { repository, ...(await openTestIntake(createGitProvider('git', { url }), { rules, ...options })) };
}

test('what is pushed while the daemon is down is built once, oldest commit first, tags peeled', async () => {
  const { repository, poll, restart } = await setUp({ pollInterval: 60_000 });
  repository.push();
  await poll();
  const next = await restart();

  vi.stubEnv('GIT_COMMITTER_DATE', '2024-01-01T00:00:00Z');
  const tagged = repository.commit();
  const tags = ['v1.9', 'v1.10', 'v1.11', 'v1.12'];
  for (const tag of tags) repository.git('tag', '--annotate', '--message', 'Release', tag);
  vi.stubEnv('GIT_COMMITTER_DATE', '2024-01-02T00:00:00Z');
  const head = repository.push();
  repository.git('push', '--tags', 'origin');
  repository.git('switch', '--create', 'docs');
  repository.push({}, 'Typo [skip ci]');

  next.intake.startCatchUp();
  await until('five jobs', () => next.queue.counts().queued === 5);
  const tagObject = repository.git('rev-parse', 'v1.9');
  expect(await next.deliver(pushOf(tagObject, 'refs/tags/v1.9', { needsTip: true }))).toBe('duplicate');
  expect(await next.poll()).toBe('ignored');
  expect(await next.jobs()).toMatchObject([
    ...tags.map((tag) => ({ ref: `refs/tags/${tag}`, commit: tagged })),
    { ref: MAIN, commit: head },
  ]);
  await next.close();
});

test.each(['#1', "a'b", '50%', 'größe+1'])(
  'the branch %s is verified, read and queued by name',
  async (name) => {
    const { repository, deliver, intake } = await setUp();
    repository.git('switch', '--create', name);
    const push = (message) =>
      pushOf(repository.push({}, message), `refs/heads/${name}`, { message: undefined });
    expect(await deliver(push('Change'))).toBe('accepted');
    expect(await deliver(push('[ci skip]'))).toBe('ignored');
    const commit = repository.git('rev-parse', 'HEAD');
    expect(await intake.admitRef(SHOP, name, jobFor, { build: true })).toMatchObject({ commit });
  },
);

test('a first delivery that cannot be verified is built when the server is back', async () => {
  const { repository, deliver, intake, queue, built, close } = await setUp({
    rules: [RULE],
    pollInterval: 50,
  });
  intake.startCatchUp();
  const commit = repository.push();
  renameSync(repository.bare, `${repository.bare}.away`);
  expect(await deliver(pushOf(commit))).toBe('unverified');
  await until('the repository to show as unreachable', () => intake.unreachable().length);
  renameSync(`${repository.bare}.away`, repository.bare);
  await until('the push', () => queue.counts().queued);
  expect(await built()).toEqual([commit]);
  await close();
});

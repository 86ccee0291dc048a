import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  coversRepository,
  judge,
  literalRepositories,
  matchesPaths,
  matchesRef,
  needsPaths,
} from '../src/index.ts';

const shop = { provider: 'github', owner: 'acme', repo: 'shop' };
const rule = (keys = {}) => ({ provider: 'github', owner: 'acme', repositories: ['shop'], ...keys });
const branch = (name, keys = {}) => ({ ...shop, ref: `refs/heads/${name}`, ...keys });
const tag = (name) => ({ ...shop, ref: `refs/tags/${name}` });
const pull = (base, fork = false) => ({
  ...shop,
  ref: 'refs/pull/7/head',
  pullRequest: { number: 7, base, fork },
});

describe('judge', () => {
  test.each([
    [{ branches: ['main'] }, branch('main')],
    [{ branches: ['*'] }, branch('a/b/c')],
    [{ branches: ['release/*'] }, branch('release/1')],
    [{ tags: ['v*'] }, tag('v1.0')],
    [{ branches: ['main'], repositories: ['SH*'] }, branch('main', { owner: 'ACME', repo: 'Shop' })],
    [{ branches: ['main'], installations: [1, 2] }, branch('main', { installation: 2 })],
    [{ pull_requests: ['main'] }, pull('main')],
    [{ pull_requests: ['main'], forks: true }, pull('main', true)],
  ])('%j allows %j', (keys, revision) => {
    expect(judge([rule({ owner: 'other' }), rule(keys)], revision)).toEqual({ allowed: true, rule: 1 });
  });

  test.each([
    [{ branches: ['main'] }, branch('Main'), 'branch "Main" is not in branches: [main]'],
    [{ branches: ['release/*'] }, branch('release/a/b'), 'not in branches'],
    [{ branches: ['*'] }, tag('v1'), 'tag "v1" is not in tags: []'],
    [{ branches: ['*'], tags: ['*'] }, { ...shop, ref: 'refs/notes/x' }, 'neither a branch nor a tag'],
    [
      { branches: ['*'] },
      branch('main', { provider: 'gitea' }),
      'no rule names the repository gitea/acme/shop',
    ],
    [{ branches: ['*'] }, branch('main', { owner: 'acme/sub' }), 'no rule names'],
    [{ branches: ['*'], installations: [1] }, branch('main', { installation: 2 }), 'installation 2 is not'],
    [{ branches: ['*'], installations: [1] }, branch('main'), 'no installation'],
    [{ branches: ['*'] }, { ...pull('main'), ref: 'refs/heads/main' }, 'not in pull_requests'],
    [{ pull_requests: ['main'] }, pull('dev'), 'a pull request into "dev"'],
    [{ pull_requests: ['main'] }, pull('main', true), 'forks: true'],
    [{ pull_requests: ['main'] }, branch('main'), 'not in branches'],
  ])('%j refuses %j', (keys, revision, reason) => {
    expect(judge([rule(keys)], revision)).toEqual({
      allowed: false,
      reason: expect.stringContaining(reason),
    });
  });

  test('no rules allow nothing', () => {
    expect(judge([], branch('main'))).toEqual({
      allowed: false,
      reason: expect.stringContaining('no rules'),
    });
  });

  test('rules allow exactly what one of them allows alone, in any order', () => {
    const patterns = fc.subarray(['main', 'dev', 'v*', '*']);
    const rules = fc.array(
      fc
        .record({
          repositories: fc.subarray(['shop', 'blog', 's*']),
          branches: patterns,
          tags: patterns,
          pull_requests: patterns,
          forks: fc.boolean(),
        })
        .map(rule),
    );
    const revision = fc.constantFrom(
      branch('main'),
      branch('v1'),
      tag('v1'),
      pull('dev'),
      pull('main', true),
    );
    const property = fc.property(rules, revision, (rules, revision) => {
      const alone = rules.some((one) => judge([one], revision).allowed);
      expect(judge(rules.toReversed(), revision).allowed).toBe(alone);
      if (alone) expect(coversRepository(rules, revision)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });
});

test('coversRepository judges an installation only when it is known', () => {
  const rules = [rule({ installations: [1] })];
  const repositories = [
    shop,
    { ...shop, installation: 1 },
    { ...shop, installation: 2 },
    { ...shop, repo: 'blog' },
  ];
  expect(repositories.map((one) => coversRepository(rules, one))).toEqual([true, true, false, false]);
});

test('literalRepositories leaves out patterns and repeats', () => {
  const rules = [
    rule({ repositories: ['shop', 'web-*', 'blog'] }),
    rule({ owner: 'ACME', repositories: ['Shop'] }),
  ];
  expect(literalRepositories(rules)).toEqual([shop, { ...shop, repo: 'blog' }]);
});

test.each([
  [undefined, [true, true, true, true]],
  [{ branches: [], tags: [], paths: ['src'] }, [true, true, true, true]],
  [{ branches: ['main'] }, [true, false, false, false]],
  [{ branches: ['*'] }, [true, true, false, false]],
  [{ branches: ['main'], tags: ['v*'] }, [true, false, true, false]],
  [{ pull_request: true }, [false, false, false, true]],
  [{ branches: ['main'], pull_request: true }, [true, false, false, true]],
  [{ pull_request: false }, [true, true, true, false]],
])('when %j on main, another branch, a tag and a pull request', (when, expected) => {
  const revisions = [branch('main'), branch('a/b'), tag('v1'), pull('main')];
  expect(revisions.map((revision) => matchesRef(when, revision))).toEqual(expected);
});

test.each([
  [undefined, [], true],
  [{ paths: ['src/**'] }, [], false],
  [{ paths: ['src/**'] }, ['README.md', 'src/a/b.ts'], true],
  [{ paths: ['src'] }, ['src/a/b.ts'], true],
  [{ paths: ['src'] }, ['src2/a.ts', 'lib/src'], false],
  [{ paths: ['package.json'] }, ['package.json'], true],
  [{ paths: ['apps/*/'] }, ['apps/web/a/b.ts'], true],
  [{ paths: ['*.md'] }, ['docs/a.md'], false],
  [{ paths_ignore: ['**/*.md'] }, ['a.md', 'docs/b.md'], false],
  [{ paths_ignore: ['**/*.md'] }, ['a.md', 'a.ts'], true],
  [{ paths: ['src/**'], paths_ignore: ['**/*.md'] }, ['src/a.md', 'other.ts'], false],
])('when %j with the changes %j is %s', (when, changed, expected) => {
  expect(matchesPaths(when, changed)).toBe(expected);
});

test('only path lists with entries need the changed paths', () => {
  const conditions = [undefined, { paths: [], paths_ignore: [] }, { paths: ['a'] }, { paths_ignore: ['a'] }];
  expect(conditions.map(needsPaths)).toEqual([false, false, true, true]);
});

import { join } from 'node:path';
import { dymploy } from '@dymploy/testkit/cli';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';

const rule = (more) => ({ provider: 'github', owner: 'acme', repositories: ['shop'], ...more });
const machine = (allow, more = {}) => ({
  host: 'h',
  user: 'u',
  key_file: '/none',
  known_hosts: '/none',
  allow: [rule(allow)],
  ...more,
});
const CONFIG = {
  webhooks: { github: { secret_file: '/none' } },
  policy: [
    rule({ repositories: ['app'], branches: ['main'], installations: [7] }),
    rule({ branches: ['main', 'fix/*'], tags: ['v*'], pull_requests: ['main'] }),
  ],
  targets: {
    staging: machine({ branches: ['*'] }),
    production: machine({ tags: ['v*'] }, { approval: true }),
  },
  build_secrets: { npm: { file: '/none', allow: [rule({ branches: ['main'] })] } },
};

function explain(line, changes = {}) {
  const folder = writeFiles(scratchFolder(), { 'config.yaml': JSON.stringify({ ...CONFIG, ...changes }) });
  return dymploy(['explain', ...line.split(' '), '--config', join(folder, 'config.yaml')]);
}

test.each([
  [
    'ACME/shop --ref main',
    [
      'policy: builds, by policy[1]',
      'staging: deploys, by targets.staging.allow[0]',
      'production: no: ',
      'npm: is given',
    ],
  ],
  [
    'github/acme/shop --ref refs/tags/v1',
    ['production: holds it for approval', 'staging: no: ', 'npm: no: '],
  ],
  [
    'acme/shop --ref v1',
    [
      'branch "v1" is not in branches: [main, fix/*]',
      'staging: no: the policy does not',
      'use --ref refs/tags/v1',
    ],
  ],
  ['acme/other --ref main', ['policy: no: no rule names the repository github/acme/other']],
  ['acme/app --ref main', ['is not in installations: [7]']],
  ['acme/app --ref main --installation 7', ['policy: builds, by policy[0]']],
  ['acme/shop --ref main --pull-request', ['policy: builds', 'staging: no: a pull request never deploys']],
  ['acme/shop --ref main --fork', ['needs forks: true']],
])('explain %s', async (line, phrases) => {
  const { status, stdout } = await explain(line);
  expect(status).toBe(0);
  for (const phrase of phrases) expect(stdout).toContain(phrase);
});

test.each([
  [{ kind: 'dryrun' }, 'builds nothing'],
  [{ params: { allowed_targets: ['production'] } }, 'allowed_targets'],
])('the runner %j keeps a push from a target that allows it', async (runner, reason) => {
  const { targets } = JSON.parse((await explain('acme/shop --ref main --json', { runner })).stdout);
  expect(targets[0]).toEqual({
    name: 'staging',
    approval: false,
    accepted: false,
    reason: expect.stringContaining(reason),
  });
});

test.each([
  ['gitlab/acme/shop --ref main', 'the configured providers are: github'],
  ['shop --ref main', 'is not provider/owner/repo'],
  ['acme/shop --ref a..b', 'not a name that git allows'],
])('explain %s is an error', async (line, message) => {
  expect(await explain(line)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

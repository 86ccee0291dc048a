import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '@dymploy/config';
import { examplePath } from '@dymploy/testkit/examples';
import { GARAGE, startGarage } from '@dymploy/testkit/s3';
import { allowAll, forThisTest, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

const read = (...path) => readFileSync(join(...path), 'utf8');

test('the index names every example', () => {
  const index = read(examplePath('README.md'));
  const paths = readdirSync(examplePath('')).flatMap((name) =>
    name === 'manifests' ? readdirSync(examplePath(name)).map((file) => `${name}/${file}`) : name,
  );
  expect(paths.filter((path) => path !== 'README.md' && !index.includes(`](${path}`))).toEqual([]);
});

test('the split configuration is joined into one', () => {
  const { policy, targets, webhooks } = loadConfig(examplePath('split-config/config.yaml'));
  expect(policy.flatMap((rule) => rule.repositories)).toEqual(['handbook', 'shop']);
  expect(Object.keys(targets)).toEqual(['books', 'staging', 'production']);
  expect(Object.keys(webhooks)).toEqual(['gitea']);
});

/** Pushes a small npm project with one of the manifests, unchanged, to a daemon with the host runner. */
async function build(example, scripts, targets = {}) {
  const daemon = await scenario({ config: { targets } });
  const shop = daemon.repository();
  const files = {
    'dymploy.yaml': read(examplePath(`manifests/${example}.yaml`)),
    'package.json': JSON.stringify({ scripts }),
    'package-lock.json': '{ "lockfileVersion": 3, "packages": {} }',
  };
  const job = await daemon.run(shop, files);
  expect(job.state, job.log).toBe('succeeded');
  return { job, again: (changes) => daemon.run(shop, changes) };
}

/** A real sshd, whose `sudo`, `systemctl` and `curl` only write down how they were called. */
async function machine(settings = {}) {
  const note = '#!/bin/sh\necho "${0##*/} $*" >>~/calls\n';
  const programs = writeFiles(scratchFolder('bin'), { sudo: note, systemctl: note, curl: note }, 0o755);
  const sshd = await forThisTest(startSshd({ config: [`SetEnv PATH=${programs}:/usr/bin:/bin`] }));
  return { home: sshd.home, target: { ...sshd.settings, allow: allowAll(), ...settings } };
}

test('manifests/tests-only.yaml tests twice, and lints only when code changed', async () => {
  const { job, again } = await build('tests-only', { test: 'echo tested', lint: 'echo linted' });
  expect(job.log.split('\n')).toEqual(
    expect.arrayContaining(['[node 24] tested', '[node 22] tested', 'linted']),
  );
  expect((await again({ 'README.md': '' })).log).toContain('lint skipped');
});

suiteNeeding([SSHD], 'manifests for machines', () => {
  test('release.yaml', async () => {
    const { home, target } = await machine({ secrets: { command: ['/bin/echo', 'KEY=0123456789'] } });
    const migrate = "echo 'cat .env >uploads/migrated' >dist/bin/migrate; chmod +x dist/bin/migrate";
    await build('release', { test: 'true', build: `mkdir -p dist/bin; ${migrate}` }, { production: target });
    expect(read(home, 'apps/shop/current/.env')).toBe('KEY=0123456789\n');
    expect(read(home, 'apps/shop/shared/uploads/migrated')).toBe('KEY=0123456789\n');
    expect(read(home, 'calls')).toBe('sudo systemctl restart shop\ncurl -fsS localhost:4000/health\n');
  });

  test('several-targets.yaml', async () => {
    const [one, two, worker] = await Promise.all([machine(), machine(), machine()]);
    const targets = { 'web-1': one.target, 'web-2': two.target, worker: worker.target };
    await build('several-targets', { build: 'mkdir dist; touch dist/app.js' }, targets);
    for (const [{ home }, service] of [
      [one, 'shop'],
      [two, 'shop'],
      [worker, 'shop-worker'],
    ]) {
      expect(existsSync(join(home, 'apps', service, 'current/app.js'))).toBe(true);
      expect(read(home, 'calls')).toBe(`sudo systemctl restart ${service}\nsystemctl is-active ${service}\n`);
    }
  });
});

suiteNeeding([GARAGE], 'manifests for buckets', () => {
  test('book.yaml', async () => {
    const bucket = await forThisTest(startGarage());
    const books = { kind: 's3', ...bucket.settings, allow: allowAll() };
    const pages = 'mkdir -p _book/js; cd _book; echo page >index.html; touch js/app.js js/app.js.map';
    await build('book', { build: pages }, { books });
    expect(await bucket.keys()).toEqual(['handbook/index.html', 'handbook/js/app.js']);
  });
});

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '@dymploy/config';
import { fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unitText } from '../src/index.ts';
import { scalar } from '../src/yaml-text.ts';

const USUAL = {
  command: ['/usr/bin/env', 'dymploy'],
  configPath: '/etc/dymploy/config.yaml',
  dataDir: '/var/lib/dymploy',
  user: 'dymploy',
  engineGroup: 'docker',
};

test('the example unit is the one that setup writes', () => {
  expect(readFileSync(new URL('../../../examples/dymploy.service', import.meta.url), 'utf8')).toBe(
    unitText(USUAL),
  );
});

test('the unit waits longer than the daemon does', () => {
  const seconds = Number(/^TimeoutStopSec=(\d+)s$/m.exec(unitText(USUAL))[1]);
  expect(seconds * 1000).toBeGreaterThan(parseConfig('').shutdown_timeout);
});

test('any text comes back from YAML as it was', () => {
  const text = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom('null', 'No', '1.10', '~a', '*', 'é: #'),
  );
  fc.assert(
    fc.property(text, (value) => {
      const { params } = parseConfig(
        `runner:\n  kind: dryrun\n  params:\n    a: ${scalar(value)}\n    b: [${scalar(value)}]`,
      ).runner;
      expect(params).toEqual({ a: value, b: [value] });
    }),
    { seed: 1 },
  );
});

suiteNeeding([fromDebian(['systemd-analyze'], ['systemd'])], 'systemd', () => {
  const analyze = (service, ...args) => {
    const path = join(
      writeFiles(scratchFolder(), { 'dymploy.service': unitText(service) }),
      'dymploy.service',
    );
    const { status, stdout, stderr } = spawnSync('systemd-analyze', [...args, path], { encoding: 'utf8' });
    return { status, stdout, complaints: stderr.split('\n').filter((line) => line.includes('dymploy')) };
  };

  test.each([USUAL, { ...USUAL, configPath: '/srv/50% "$x"/config.yaml', dataDir: '/srv/my %z data' }])(
    'has nothing against the unit for $dataDir',
    (service) => expect(analyze(service, 'verify')).toMatchObject({ status: 0, complaints: [] }),
  );

  test('rates its exposure at 2.5 of 10 or less', () => {
    const { status, stdout } = analyze(USUAL, 'security', '--offline=true', '--threshold=25');
    expect(status, stdout).toBe(0);
  });
});

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { DOCKER } from '@dymploy/testkit/docker';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

async function demo(...args) {
  const command = ['--conditions=dymploy-source', 'scripts/demo.ts', ...args];
  const { stdout } = await promisify(execFile)('node_modules/.bin/tsx', command);
  expect(stdout).toMatch(/job finished: succeeded.*This page was built from commit [0-9a-f]{12}/s);
  return stdout;
}

test('the demo deploys its site with no engine', async () => {
  expect(await demo('--host')).toContain('Building with the host runner');
});

suiteNeeding([DOCKER], 'the demo with an engine', () => {
  test('builds in Docker', async () => {
    expect(await demo()).toContain('Building in Docker');
  });
});

import { recording } from '@dymploy/testkit/recording';
import { expect, test } from 'vitest';
import { runPlugged } from '../src/plugins/run.ts';

test("a plugin's runner gets a fork's pull request only if it says that it isolates one", async () => {
  const run = async () => 7;
  const fork = { revision: { pullRequest: { fork: true } } };
  await expect(runPlugged({ run, isolatesForks: false }, fork, recording())).rejects.toThrow('isolatesForks');
  expect(await runPlugged({ run, isolatesForks: true }, fork, recording())).toBe(7);
});

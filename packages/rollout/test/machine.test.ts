import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '@dymploy/testkit/process';
import { startTcpProxy } from '@dymploy/testkit/tcp-proxy';
import { expect, onTestFinished, test } from 'vitest';
import { onMachines, SECRETS } from './machines.ts';
import { commitOf, noting } from './site.ts';

const STATUS = '$DYMPLOY_DEPLOY_STATUS/$DYMPLOY_FAILED_PHASE/$DYMPLOY_EXIT_CODE/$DYMPLOY_UNDO_STATUS';
const FAIL = { run: 'exit 42' };
const HANG = [...noting('hanging'), { run: 'sleep 60' }];
const WHOLE = {
  steps: noting('steps'),
  after: { steps: noting('after') },
  steps_undo: noting(`undo ${STATUS}`),
  finally: { steps: noting(`finally ${STATUS}`) },
};

onMachines('one machine', (open) => {
  test('steps get absolute paths and their variables, and nothing stays behind', async () => {
    const site = await open();
    site.configure('web', { upload_dir: 'relative/uploads' });
    const run = 'cd "$WORK"; tar -xzf "$DYMPLOY_ARTIFACT"; cp "$DYMPLOY_SECRETS_FILE" env; cat env';
    const hash = { run: 'echo "$DYMPLOY_ARTIFACT_SHA256  $DYMPLOY_ARTIFACT" | sha256sum -c' };
    const variables = {
      ...noting('$DYMPLOY_TARGET $DYMPLOY_BRANCH $DYMPLOY_COMMIT $A $B')[0],
      env: { B: 'step' },
    };
    const targets = [{ name: 'web', env: { A: 'target', B: 'target' } }];
    const result = await site.push({ ...WHOLE, targets, secrets: true, steps: [{ run }, hash, variables] });
    expect(result).toMatchObject({ code: 0, states: ['web succeeded'] });
    expect(site.trace()).toEqual([
      `web main ${commitOf(1)} target step`,
      'after',
      'finally succeeded//0/not_run',
    ]);
    expect([site.read('web', 'version'), site.read('web', 'env')]).toEqual(['1', SECRETS]);
    expect(result.log).toContain('\nTOKEN=***\n');
    expect(existsSync(join(site.artifactOf(result), 'deploy-plan.yaml'))).toBe(true);
    expect(readdirSync(join(site.direct.home, 'relative/uploads'))).toEqual([]);
  });

  test.each([
    [
      5,
      { steps: [FAIL, ...noting('never')] },
      ['undo failed/steps/5/failed', 'finally failed/steps/5/succeeded'],
      'empty',
    ],
    [
      5,
      { steps: [FAIL], steps_undo: [FAIL, ...noting('never')] },
      ['finally failed/steps/5/failed'],
      'failed',
    ],
    [5, { steps: [FAIL], steps_undo: undefined, finally: { steps: [FAIL] } }, [], 'failed'],
    [
      6,
      { check: { ...FAIL, attempts: 1 } },
      ['steps', 'undo failed/check/6/failed', 'finally failed/check/6/succeeded'],
      'empty',
    ],
    [7, { after: { steps: [FAIL] } }, ['steps', 'finally failed/after/7/not_run'], 'live'],
    [10, { finally: { steps: [FAIL, ...noting('goes on')] } }, ['steps', 'after', 'goes on'], 'live'],
    [
      124,
      { timeout: '5s', steps: HANG },
      ['hanging', 'undo failed/steps/124/failed', 'finally failed/steps/124/succeeded'],
      'empty',
    ],
  ])('exit %i with %j', async (code, keys, trace, state) => {
    const site = await open();
    const result = await site.push({ ...WHOLE, secrets: true, ...keys });
    expect(result).toMatchObject({ code, states: ['web failed'], job: { details: { exit_code: code } } });
    expect(result.log).toMatch(/target web failed in phase \w+: .+\. [A-Z]/);
    expect(site.trace()).toEqual(trace);
    expect(await site.shown()).toMatchObject({ state });
    expect(site.rollouts.drift()).toHaveLength(state === 'live' ? 1 : 0);
    expect(site.uploads()).toEqual([]);
  });

  test('a check that hangs once is tried again', async () => {
    const site = await open();
    const run = 'test -e "$WORK/tried" || { touch "$WORK/tried"; sleep 60; }';
    const result = await site.push({ steps: noting('steps'), check: { run, timeout: '1s', interval: '1s' } });
    expect(result.code).toBe(0);
    expect(result.log).toContain('attempt 1 of 5 failed: no result within 1s');
  });

  test('a stop skips the undo but not finally, and starts no further target', async () => {
    const site = await open();
    const during = (context) => site.traced('hanging').then(() => context.abort());
    const result = await site.push({ ...WHOLE, targets: ['web', 'api'], steps: HANG }, { during });
    expect(result).toMatchObject({ error: 'stopped by the test', states: ['web aborted', 'api skipped'] });
    expect(site.trace()).toEqual(['hanging', 'finally aborted/steps/0/skipped']);
    expect(site.uploads()).toEqual([]);
  });

  test('a failed source comes before an unreachable host, and neither runs finally', async () => {
    const site = await open();
    site.configure('web', site.direct.through(await freePort()));
    writeFileSync(site.secretsFile, '\n');
    expect((await site.push({ ...WHOLE, secrets: true })).error).toMatch(
      /phase secrets: .*printed nothing.*not touched/,
    );
    expect(await site.push(WHOLE)).toMatchObject({
      code: undefined,
      error: expect.stringContaining('phase connect'),
    });
    expect(site.trace()).toEqual([]);
    expect(await site.shown()).toMatchObject({ state: 'empty' });
  });

  test('a failed upload is a runner error that still runs finally', async () => {
    const site = await open();
    site.configure('web', { upload_dir: join(site.secretsFile, 'below-a-file') });
    expect((await site.push(WHOLE)).error).toContain('phase upload');
    expect(site.trace()).toEqual(['finally failed/upload/0/not_run']);
  });

  test('a cut connection is made again to end the step, undo it and remove the secrets', async () => {
    const site = await open();
    const proxy = await startTcpProxy(site.direct.settings.port);
    onTestFinished(proxy.stop);
    site.configure('web', site.direct.through(proxy.port));
    const during = () => site.traced('hanging').then(proxy.cut);
    const steps = [{ run: `${noting('hanging')[0].run}; sleep 60` }];
    const result = await site.push({ ...WHOLE, secrets: true, steps }, { during });
    expect(result).toMatchObject({ code: undefined, error: expect.stringContaining('phase steps') });
    expect(site.trace()).toEqual([
      'hanging',
      'undo failed/steps/0/failed',
      'finally failed/steps/0/succeeded',
    ]);
    expect(site.uploads()).toEqual([]);
  });

  test('an artifact with no file is exit 3', async () => {
    const site = await open();
    expect(await site.push(WHOLE, { files: {} })).toMatchObject({ code: 3, states: undefined });
  });
});

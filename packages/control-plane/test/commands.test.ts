import { MIB } from '@dymploy/core';
import { until } from '@dymploy/testkit/process';
import { describe, expect, test } from 'vitest';
import { shownJob } from '../src/commands/pages.ts';
import { application, MAIN, openTestPlane } from './harness.ts';

const LAST_LINE = 'job finished: succeeded (exit code 0)';
const ON_A_JOB = ['job', 'logs', 'abort', 'watch'];

function holdForge(forge) {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const asked = new Promise((resolve) => {
    forge.answer = () => resolve() ?? held;
  });
  return { release, asked };
}

describe('access', () => {
  test('needs the stored revision and an accepted application', async () => {
    const { dymmer, run } = await openTestPlane({ apps: [application(), application('new')] });
    const { id: job } = await run();
    for (const action of [...ON_A_JOB, 'history', 'enqueue', 'unknown']) {
      for (const [app, more] of [['new'], ['unknown'], ['shop', { revision: 'old' }]]) {
        expect((await dymmer.command(action, app, { job, ...more })).error).toBe('pending_acceptance');
      }
    }
    expect((await dymmer.command('status', 'shop', { revision: 'old' })).error).toBe('pending_acceptance');
    expect((await dymmer.command('unknown', 'shop')).error).toBe('unavailable');
  });

  test('needs the local check to pass still', async () => {
    const { dymmer, config, enqueue, lines } = await openTestPlane();
    config.targets.web.user = 'other';
    expect((await dymmer.command('status', 'shop')).data).toEqual({ accepted: false });
    expect(await enqueue()).toEqual({ id: expect.any(String), error: 'unavailable' });
    expect(lines.at(-1).error).toContain('user is "deploy" in Dymmer');
  });

  test.each([
    ['another application', 'other', {}],
    ['a new owner', 'shop', { owner_id: 'o2' }],
    ['a new project', 'shop', { project_id: 'p2' }],
  ])('to a job is denied to %s', async (_, app, change) => {
    const { dymmer, local, queue, run } = await openTestPlane();
    const { id: job, finish } = await run();
    await dymmer.define([application(app, change)]);
    await local.accept(app);
    for (const action of ON_A_JOB)
      expect((await dymmer.command(action, app, { job })).error).toBe('not_found');
    expect((await dymmer.command('history', app, { before: job })).error).toBe('unavailable');
    await finish();
    expect((await dymmer.command('history', app)).data).toEqual({ jobs: [], next_cursor: '' });
    expect((await queue.get(job)).state).toBe('succeeded');
    expect(dymmer.payloads('event').map(({ type }) => type)).toEqual(['queued', 'started']);
  });
});

describe('enqueue', () => {
  test('gives one job for one request, and refuses its reuse', async () => {
    const { dymmer, local, queue, enqueue } = await openTestPlane();
    const request = { request_id: 'the-request' };
    const [first, second] = await Promise.all([enqueue('shop', request), enqueue('shop', request)]);
    expect(first.data.origin).toMatchObject({
      app: 'shop',
      ref: MAIN,
      trigger: 'user',
      request: 'the-request',
    });
    expect(second.data.id).toBe(first.data.id);
    expect(await queue.inputOf(first.data.id)).toEqual({ allowedTargets: ['web'] });
    expect((await enqueue('shop', { ...request, ref: 'refs/tags/v1' })).error).toBe('unavailable');
    await dymmer.define([application('shop', { environment: 'live' })]);
    await local.accept('shop');
    expect((await enqueue('shop', request)).error).toBe('unavailable');
    expect(await queue.list({})).toHaveLength(1);
  });

  test('refuses a bad ref, request id or installation', async () => {
    const apps = [application('shop', { repository: { installation_ids: [7] } })];
    const { queue, forge, enqueue } = await openTestPlane({ apps });
    const bad = [
      { ref: 'main' },
      { ref: 'refs/heads/v1' },
      { request_id: 'short' },
      { request_id: 'é'.repeat(65) },
    ];
    for (const fields of bad) expect((await enqueue('shop', fields)).error).toBe('unavailable');
    forge.installation = 8;
    expect((await enqueue()).error).toBe('unavailable');
    expect(await queue.list({})).toEqual([]);
  });

  test('repeated on a new connection while the first try waits gives one job', async () => {
    const { dymmer, queue, forge, enqueue } = await openTestPlane();
    const { release, asked } = holdForge(forge);
    enqueue('shop', { request_id: 'the-request' });
    await asked;
    dymmer.socket().terminate();
    await dymmer.next('ready');
    const repeat = enqueue('shop', { request_id: 'the-request' });
    await dymmer.command('watch', 'shop');
    release();
    const { data } = await repeat;
    expect(await queue.list({})).toMatchObject([{ id: data.id }]);
  });

  test('makes no job if the application is revoked while the forge is asked', async () => {
    const { local, forge, enqueue } = await openTestPlane();
    forge.answer = () => local.revoke('shop');
    expect((await enqueue()).error).toBe('pending_acceptance');
  });

  test('that runs out of time frees the line, and makes no job later', async () => {
    const { dymmer, queue, forge, enqueue } = await openTestPlane({ timing: { command: 500 } });
    const { release } = holdForge(forge);
    expect((await enqueue()).error).toBe('unavailable');
    expect((await dymmer.command('status', 'shop')).data).toEqual({ accepted: true });
    release();
    await enqueue('shop', { ref: 'invalid' });
    expect(await queue.list({})).toEqual([]);
  });
});

test('eight commands may wait, and the next is told busy', async () => {
  const { dymmer, forge, enqueue } = await openTestPlane();
  const { release } = holdForge(forge);
  const answers = [enqueue(), ...Array.from({ length: 8 }, () => dymmer.command('status', 'shop'))];
  expect((await dymmer.command('status', 'shop')).error).toBe('busy');
  release();
  expect((await Promise.all(answers)).filter(({ data }) => data)).toHaveLength(9);
});

test('abort stops a job once, and each change is hinted at', async () => {
  const { dymmer, run } = await openTestPlane();
  const { id: job } = await run();
  expect(await dymmer.command('abort', 'shop', { job, id: 'stop' })).toEqual({ id: 'stop' });
  await until('the end', () => dymmer.payloads('event').length === 4);
  expect(dymmer.payloads('event')).toEqual(
    ['queued', 'started', 'stopping', 'finished'].map((type) => ({ app: 'shop', type })),
  );
  const { data } = await dymmer.command('job', 'shop', { job });
  expect(data).toMatchObject({ state: 'aborted', stop_reason: 'requested from Dymmer' });
  expect((await dymmer.command('abort', 'shop', { job })).error).toBe('unavailable');
});

test('history comes in pages, newest first', async () => {
  const { dymmer, enqueue } = await openTestPlane();
  const [a, b, c] = (await Promise.all([enqueue(), enqueue(), enqueue()])).map(({ data }) => ({
    id: data.id,
  }));
  const page = async (fields) => (await dymmer.command('history', 'shop', fields)).data;
  expect(await page({ limit: 2 })).toMatchObject({ jobs: [c, b], next_cursor: b.id });
  expect(await page({ limit: 2, before: b.id })).toMatchObject({ jobs: [a], next_cursor: '' });
  expect(await page({ limit: -1 })).toMatchObject({ jobs: [c, b, a], next_cursor: '' });
});

test('a job is sent with only the details that Dymmer knows', () => {
  const withTargets = (targets) => shownJob({ id: 'j', steps: [{}], details: { exit_code: 0, targets } });
  expect(withTargets([])).toEqual({ id: 'j' });
  expect(withTargets(Array(101).fill({}))).toEqual({ id: 'j' });
  const { targets } = withTargets([{ state: 'held' }, { state: 'failed' }]).details;
  expect(targets).toEqual([{ state: 'skipped' }, { state: 'failed' }]);
});

describe('logs', () => {
  test('are complete only on a page that holds the last line and is not full', async () => {
    const { dymmer, run } = await openTestPlane();
    const { id: job, finish } = await run();
    const page = async (fields) => (await dymmer.command('logs', 'shop', { job, ...fields })).data;
    expect(await page()).toMatchObject({ state: 'running', finished: false, complete: false });
    await finish();
    expect(await page({ limit: 2 })).toMatchObject({ finished: true, complete: false });
    expect(await page({ after: 1 })).toMatchObject({ entries: [{ text: LAST_LINE }], complete: true });
    expect((await dymmer.command('logs', 'shop', { job, after: -1 })).error).toBe('unavailable');
  });

  test('are not complete when the job ends just after its log was read', async () => {
    const { dymmer, queue, run } = await openTestPlane();
    const { id: job, finish } = await run();
    const { readLog } = queue;
    queue.readLog = (...request) => readLog(...request).finally(finish);
    const { data } = await dymmer.command('logs', 'shop', { job, after: 1 });
    expect(data).toMatchObject({ entries: [], complete: false });
  });

  test('are cut at 1 MiB, and a cut page is not complete', async () => {
    const { dymmer, run } = await openTestPlane();
    const { id: job, reporter, finish } = await run();
    for (let line = 0; line < 100; line++) reporter.log('x'.repeat(16_000));
    await finish();
    const { data } = await dymmer.command('logs', 'shop', { job });
    expect(JSON.stringify(data.entries).length).toBeLessThanOrEqual(MIB);
    expect(data).toMatchObject({ finished: true, complete: false });
  });
});

describe('a watch', () => {
  test('sends a long log page after page, without waiting for its tick', async () => {
    const { dymmer, run, failures } = await openTestPlane({ timing: { watch: 3_600_000 } });
    const { id: job, reporter, finish } = await run();
    for (let line = 0; line < 49_998; line++) reporter.log(`line ${line}`);
    await finish();
    expect((await dymmer.command('watch', 'shop', { job })).data).toEqual({ watching: true });
    await until('the end', () => dymmer.payloads('log').at(-1)?.data.complete);
    const pages = dymmer.payloads('log').map(({ data }) => data.entries);
    expect(pages.map(({ length }) => length)).toEqual([...Array(250).fill(200), 0]);
    expect(pages.flat().every(({ seq }, index) => seq === index + 1)).toBe(true);
    expect([pages.flat().at(-1).text, failures()]).toEqual([LAST_LINE, []]);
  });

  test('is one of four at most, until unwatch frees its place', async () => {
    const { dymmer, run } = await openTestPlane();
    const { id: job } = await run();
    const watch = (id, after) => dymmer.command('watch', 'shop', { id, job, after });
    expect((await watch('negative', -1)).error).toBe('stream_limit');
    for (const id of 'abcdd') expect((await watch(id)).data).toEqual({ watching: true });
    expect((await watch('e')).error).toBe('stream_limit');
    dymmer.send('command', { id: 'u', action: 'unwatch', request_id: 'a' });
    expect((await watch('e')).data).toEqual({ watching: true });
    dymmer.received.length = 0;
    for (let round = 0; round < 3; round++) await dymmer.next('log', { id: 'b' });
    expect(dymmer.received.filter(({ payload }) => payload.id === 'a' || payload.id === 'u')).toEqual([]);
  });

  test.each([
    ['a revocation', ({ local }) => local.revoke('shop')],
    ['a new revision', ({ dymmer }) => dymmer.define([application()])],
  ])('ends with %s', async (_, change) => {
    const setting = await openTestPlane();
    const { dymmer } = setting;
    await dymmer.command('watch', 'shop', { id: 'w', job: (await setting.run()).id });
    const ended = dymmer.next('log', { data: undefined });
    await change(setting);
    expect(await ended).toEqual({ id: 'w', error: 'pending_acceptance' });
  });
});

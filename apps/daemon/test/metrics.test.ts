import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, until } from '@dymploy/testkit/process';
import { project, scenario } from '@dymploy/testkit/scenario';
import { secretFile } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';

const TOKEN = 't'.repeat(32);
const start = (config = {}) => scenario({ config: { api: { token_file: secretFile(TOKEN) }, ...config } });

async function scrape({ url }) {
  const response = await fetch(`${url}/api/v1/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } });
  expect(response.headers.get('content-type')).toContain('text/plain; version=0.0.4');
  const samples = (await response.text()).matchAll(/^([^#\n].*) (\S+)$/gm);
  return Object.fromEntries(
    [...samples].map(([, series, value]) => [series.replace('dymploy_', ''), Number(value)]),
  );
}

test('jobs, webhooks and sinks are counted, with no label from a push', async () => {
  const sink = { name: 'down', url: `http://127.0.0.1:${await freePort()}/`, secret_file: secretFile(TOKEN) };
  const daemon = await start({ events: { sinks: [sink] } });
  expect((await fetch(`${daemon.url}/api/v1/metrics`)).status).toBe(401);
  const before = await scrape(daemon);
  expect(before['jobs_finished_total{kind="host",state="failed"}']).toBe(0);

  const shop = daemon.repository();
  await daemon.run(shop, project(['sleep 0.2']));
  await daemon.run(shop, project(['false']));
  await daemon.printed(await daemon.jobAt(shop.push(project(['echo up; sleep 600']))), 'up');
  await daemon.jobAt(shop.push(project(['true'])));
  await daemon.post('{}', { 'x-hub-signature-256': 'sha256=00' });
  await daemon.post('{}', {}, '/hooks/made-up');

  await scrape(daemon);
  const after = await scrape(daemon);
  expect(after).toMatchObject({
    'queue_jobs{state="queued"}': 1,
    'queue_jobs{state="running"}': 1,
    'jobs_finished_total{kind="host",state="succeeded"}': 1,
    'jobs_finished_total{kind="host",state="failed"}': 1,
    job_wait_seconds_count: 3,
    'job_run_seconds_count{kind="host"}': 2,
    'webhook_answers_total{answer="accepted"}': 4,
    'webhook_answers_total{answer="unauthorized"}': 1,
    'webhook_answers_total{answer="unknown"}': 1,
    'sink_backlog_events{sink="down"}': 9,
    'sink_failing{sink="down"}': 1,
  });
  expect(after['job_run_seconds_sum{kind="host"}']).toBeGreaterThan(0.2);
  expect(Object.keys(after).filter((series) => !(series in before) && !series.startsWith('disk_'))).toEqual(
    [],
  );
});

test('a job that a crash cut off is counted once, by the next daemon', async () => {
  const daemon = await start();
  await daemon.printed(await daemon.jobAt(daemon.repository().push(project(['echo up; sleep 20']))), 'up');
  const interrupted = async () =>
    (await scrape(daemon))['jobs_finished_total{kind="host",state="interrupted"}'];
  await daemon.restart('SIGKILL');
  expect(await interrupted()).toBe(1);
  await daemon.restart();
  expect(await interrupted()).toBe(0);
});

test('disk use is measured at the first scrape, and not again at the next', async () => {
  const daemon = await start();
  const LOGS = 'disk_used_bytes{area="logs"}';
  const addFile = (name) => writeFileSync(join(daemon.dataDir, 'logs', name), Buffer.alloc(1_000_000, name));
  addFile('one');
  const first = await until('the measurement', async () => (await scrape(daemon))[LOGS]);
  expect(Math.round(first / 1e6)).toBe(1);
  addFile('two');
  const next = await scrape(daemon);
  expect(next[LOGS]).toBe(first);
  expect(next.filesystem_size_bytes).toBeGreaterThan(next.filesystem_available_bytes);
});

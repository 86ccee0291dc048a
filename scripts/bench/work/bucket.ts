import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromConda } from '@dymploy/testkit/requirement';
import { MINIO, startMinio } from '@dymploy/testkit/s3';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { startTcpProxy } from '@dymploy/testkit/tcp-proxy';
import type { Bench, Benchmark } from '../bench.ts';
import { copySmallFiles, randomFile } from '../inputs.ts';
import { inTurn } from '../measure.ts';
import { run } from '../programs.ts';
import { atMost, atMostTimes, faster } from '../report.ts';
import { allow, manifest, phasesOf, startRig } from '../rig.ts';

const needs = [MINIO, fromConda('rclone', ['rclone'])];
const TUNED = ['--transfers=64', '--checkers=64', '--fast-list', '--s3-no-check-bucket', '--s3-no-head'];

export const bucket: Benchmark = {
  needs,
  async run(bench) {
    const site = scratchFolder('site');
    copySmallFiles(site, { count: 999 });
    const { publish, copy } = await setUp(bench, site, 20);
    const cases = {
      'Publish 1,000 files, 20 ms away': (round: number) => `new-${round}`,
      'Again, with one changed': () => 'same',
    };
    for (const [work, folder] of Object.entries(cases)) {
      const change = (round: number) => writeFileSync(join(site, 'index.html'), `<h1>${round}</h1>`);
      const { ours, plain, tuned } = await inTurn(bench, {
        ours(round) {
          change(round);
          return publish(`ours/${folder(round)}`);
        },
        plain: (round) => copy(`plain/${folder(round)}`),
        tuned: (round) => copy(`tuned/${folder(round)}`, TUNED),
      });
      bench.report({ work, ours, peer: ['rclone copy --checksum', plain], goal: faster(2) });
      bench.report({ work, ours, peer: ['rclone, tuned', tuned], goal: atMostTimes(1) });
    }
  },
};

export const largeBucket: Benchmark = {
  needs,
  async run(bench) {
    const site = scratchFolder('site');
    copySmallFiles(site, { count: 20_000 });
    const cases = [
      { work: 'Publish one file of 200 MB', folder: dirname(randomFile(200)), rounds: bench.rounds },
      { work: 'Publish 20,000 files', folder: site, rounds: 1 },
    ];
    for (const { work, folder, rounds } of cases) {
      const { rig, publish, copy, lastRun } = await setUp(bench, folder, 0);
      const { ours, tuned } = await inTurn(
        { rounds },
        { ours: (round) => publish(`ours/${round}`), tuned: (round) => copy(`tuned/${round}`, TUNED) },
      );
      bench.report({ work, ours, peer: ['rclone, tuned', tuned], note: lastRun() });
      bench.report({ work: 'Peak memory', ours: rig.peakMemory(), unit: 'MB', goal: atMost(200) });
    }
  },
};

/** Two ways to put a folder in the bucket. After each, rclone compares what arrived with the folder. */
async function setUp(bench: Bench, folder: string, latency: number) {
  const minio = await bench.keep(startMinio());
  const { port } = latency > 0 ? await bench.keep(startTcpProxy(minio.port, { latency })) : minio;
  const endpoint = `http://127.0.0.1:${port}`;
  const rig = await startRig(bench, {
    targets: { site: { kind: 's3', ...minio.settings, endpoint, allow: allow() } },
  });
  const shop = rig.repository();
  const env = {
    RCLONE_CONFIG: '/dev/null',
    RCLONE_S3_PROVIDER: 'Minio',
    RCLONE_S3_ACCESS_KEY_ID: minio.credentials.accessKeyId,
    RCLONE_S3_SECRET_ACCESS_KEY: minio.credentials.secretAccessKey,
    AWS_CA_BUNDLE: undefined,
  };
  const rclone = (verb: string, path: string, flags: string[]) =>
    run('rclone', [verb, folder, `:s3:${minio.settings.bucket}/${path}`, ...flags], { env });
  const check = (path: string) =>
    rclone('check', path, [`--s3-endpoint=${minio.settings.endpoint}`, '--fast-list']);
  let lastRun = '';

  return {
    rig,
    lastRun: () => lastRun,
    /** From the start of packing, which rclone does not need, to the end of the job. */
    async publish(path: string): Promise<number> {
      const sections = { artifact: { paths: ['dist/*'] }, deploy: { target: 'site', path } };
      const build = await rig.build(shop, manifest([`cp -rl ${folder} dist`], sections));
      await check(path);
      lastRun = phasesOf(build);
      const packing = build.job.steps?.find(({ phase }) => phase === 'pack');
      assert(packing && build.job.finished_at);
      return Date.parse(build.job.finished_at) - Date.parse(packing.started_at);
    },
    async copy(path: string, flags: string[] = []): Promise<number> {
      const { time } = await rclone('copy', path, ['--checksum', `--s3-endpoint=${endpoint}`, ...flags]);
      await check(path);
      return time;
    },
  };
}

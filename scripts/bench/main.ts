// npm run bench -- [--rounds N] [--profile DIR] [name...]
import { cpus, loadavg, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { formatBytes, messageOf } from '@dymploy/core';
import buildCli from '@dymploy/testkit/cli-setup';
import { DOCKER, prepareDocker } from '@dymploy/testkit/docker';
import makeScratch from '@dymploy/testkit/scratch-setup';
import { type Defer, runScript } from '@dymploy/testkit/script';
import type { Bench, Benchmark } from './bench.ts';
import { formatRow } from './report.ts';
import { BENCHMARKS } from './work/index.ts';

await runScript(async (defer) => {
  const { values, positionals } = parseArgs({
    options: { rounds: { type: 'string', default: '5' }, profile: { type: 'string' } },
    allowPositionals: true,
  });
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number, from 1');
  const chosen = (positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)).map(named);
  // Node reads that file at every start, which would flatter us beside `node -e 0`.
  delete process.env.NODE_EXTRA_CA_CERTS;
  buildCli();
  if (chosen.some(({ needs }) => needs.includes(DOCKER))) await provideDocker(defer);
  console.log(
    `${cpus().length} cores of ${cpus()[0]?.model}, ${formatBytes(totalmem())}, Node ${process.version}`,
  );

  for (const { name, needs, run } of chosen) {
    console.log(`\n${name} (load average ${loadavg()[0]?.toFixed(2)})`);
    const unmet = needs.map((need) => need()).find(Boolean);
    if (unmet) {
      console.log(`  skipped: ${unmet}`);
      continue;
    }
    const profile = values.profile && resolve(values.profile, name);
    await measure(run, { rounds, profile }, defer).catch((error) => {
      console.log(`  failed: ${messageOf(error)}`);
      process.exitCode = 1;
    });
  }
});

function named(name: string): Benchmark & { name: string } {
  const benchmark = Object.hasOwn(BENCHMARKS, name) && BENCHMARKS[name];
  if (benchmark) return { name, ...benchmark };
  throw new Error(`there is no benchmark "${name}"; choose from: ${Object.keys(BENCHMARKS).join(', ')}`);
}

async function provideDocker(defer: Defer): Promise<void> {
  const engine = await prepareDocker({ install: true });
  if (typeof engine === 'string') process.env.DYMPLOY_NO_DOCKER = engine;
  else defer(() => engine.stop());
}

/** What one benchmark started and wrote is gone before the next begins. */
async function measure(run: Benchmark['run'], options: Pick<Bench, 'rounds' | 'profile'>, defer: Defer) {
  const cleanUps: (() => unknown)[] = [makeScratch()];
  async function cleanUp(): Promise<void> {
    while (cleanUps.length > 0) await cleanUps.pop()?.();
  }
  defer(cleanUp);
  await run({
    ...options,
    report: (row) => console.log(formatRow(row)),
    async keep(starting) {
      const service = await starting;
      cleanUps.push(() => service.stop());
      return service;
    },
  }).finally(cleanUp);
}

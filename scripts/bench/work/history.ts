import assert from 'node:assert/strict';
import { startGithub } from '@dymploy/testkit/github';
import { until } from '@dymploy/testkit/process';
import type { Bench, Benchmark } from '../bench.ts';
import { flood, githubPush, startReceiver } from '../deliveries.ts';
import { inTurn, timed, times } from '../measure.ts';
import { cli } from '../programs.ts';
import { atMostTimes } from '../report.ts';
import { manifest, type Rig, startRig } from '../rig.ts';

/** "The same", within what two runs of one thing differ by. */
const SAME = atMostTimes(1.2);

export const history: Benchmark = {
  needs: [],
  async run(bench) {
    const [few, many] = [await withJobs(bench, 100), await withJobs(bench, 100_000)];
    const ways: Record<string, (rig: Rig) => Promise<unknown>> = {
      'dymploy jobs': async ({ socket }) =>
        assert.equal((await cli(['jobs', '--socket', socket])).output.trim().split('\n').length, 20),
      'dymploy status': ({ socket }) => cli(['status', '--socket', socket]),
      'GET /jobs?limit=20': ({ client }) => client.jobs({ limit: 20 }),
      'GET /status': ({ client }) => client.status(),
    };
    for (const [way, ask] of Object.entries(ways)) {
      const of = (rig: Rig) => async () => (await timed(() => ask(rig))).time;
      const rounds = bench.rounds * (way.startsWith('GET') ? 100 : 5);
      const { ours, peer } = await inTurn({ rounds }, { ours: of(many), peer: of(few) });
      bench.report({ work: `${way}, 100,000 jobs`, ours, peer: ['100 jobs', peer], goal: SAME });
    }
  },
};

export const logPages: Benchmark = {
  needs: [],
  async run(bench) {
    const rig = await startRig(bench, { queue: { log_max_bytes: 0 } });
    const script = `seq 100000 | sed 's/$/ ${'x'.repeat(94)}/'`;
    const { job, log } = await rig.build(rig.repository(), manifest([script]));
    const page = (after: number) => async () => {
      const { time, result } = await timed(() => rig.client.logs(job.id, { after }));
      assert.deepEqual([result.length, result[0]?.seq], [1000, after + 1]);
      return time;
    };
    const { end, start } = await inTurn(
      { rounds: bench.rounds * 20 },
      { end: page(log.length - 1000), start: page(0) },
    );
    bench.report({ work: 'The last page of a 10 MB log', ours: end, peer: ['the first', start], goal: SAME });
  },
};

/** Each push replaces the one that waits, which fills the history quickly. Both daemons then start afresh. */
async function withJobs(bench: Bench, count: number): Promise<Rig> {
  const github = await bench.keep(startGithub());
  const rig = await startReceiver(bench, github, { queue: { on_busy: 'coalesce', keep_jobs: 0 } });
  for (let left = count; left > 0; left -= 10_000) {
    await flood(
      rig.url,
      times(Math.min(left, 10_000), () => githubPush(github.secret)),
      202,
    );
  }
  await until('the last job', async () => (await rig.client.jobs({ limit: 1 }))[0]?.finished_at);
  await rig.restart();
  const name = 'github/acme/shop';
  for (const number of [1, count]) assert.equal((await rig.client.jobs({ name, number })).length, 1);
  return rig;
}

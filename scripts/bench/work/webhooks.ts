import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Github, startGithub } from '@dymploy/testkit/github';
import { freePort, startProcess, until } from '@dymploy/testkit/process';
import { fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import type { Bench, Benchmark } from '../bench.ts';
import { flood, githubPush, startReceiver } from '../deliveries.ts';
import { inTurn, median, times } from '../measure.ts';
import { atLeastTimes, atMost } from '../report.ts';

const [WARM_UP, COUNT, CHECKED] = [2000, 10_000, 300];

export const webhooks: Benchmark = {
  needs: [fromDebian(['webhook'], ['webhook'])],
  async run(bench) {
    const github = await bench.keep(startGithub());
    const delays: number[] = [];
    const pushes = (count: number) => times(count, () => githubPush(github.secret));
    const { ours, peer } = await inTurn(bench, {
      async ours() {
        const rig = await startReceiver(bench, github);
        await flood(rig.url, pushes(WARM_UP), 202);
        const { rate, p99 } = await flood(rig.url, pushes(COUNT), 202);
        await rig.restart(bench.profile ? 'SIGTERM' : 'SIGKILL');
        const [newest] = await rig.client.jobs({ limit: 1 });
        assert.equal(newest?.number, WARM_UP + COUNT, 'the jobs that outlived a kill');
        await rig.stop();
        delays.push(p99);
        return rate;
      },
      async peer() {
        const server = await startPeer(bench, github.secret);
        await flood(server.url, pushes(WARM_UP), 200);
        await server.hasRun(WARM_UP);
        const { rate } = await flood(server.url, pushes(COUNT), 200);
        await server.hasRun(WARM_UP + COUNT);
        await server.stop();
        return rate;
      },
    });
    const work = 'Signed webhooks, 32 connections';
    bench.report({ work, ours, unit: '/s', peer: ['adnanh/webhook', peer], goal: atLeastTimes(2) });
    bench.report({ work: 'Their p99', ours: median(delays.slice(1)), goal: atMost(50) });
    await withTipCheck(bench, github);
  },
};

/** Each push is to a branch of its own, so no answer of the forge serves two. */
async function withTipCheck(bench: Bench, github: Github): Promise<void> {
  const shop = github.createRepository('acme/shop');
  const commit = shop.push();
  const branches = times(CHECKED, (index) => `topic-${index}`);
  shop.git('push', 'origin', ...branches.map((branch) => `HEAD:refs/heads/${branch}`));
  const rig = await startReceiver(bench, github, { verifyTip: true });
  const pushes = branches.map((branch) => githubPush(github.secret, branch, commit));
  const { rate, p99 } = await flood(rig.url, pushes, 202);
  bench.report({ work: 'With the tip check', ours: rate, unit: '/s', note: `p99 ${Math.round(p99)} ms` });
}

/** It checks the signature, answers, and then runs a command that does nothing. */
async function startPeer(bench: Bench, secret: string) {
  const parameter = { source: 'header', name: 'X-Hub-Signature-256' };
  const hook = {
    id: 'github',
    'execute-command': '/bin/true',
    'trigger-rule': { match: { type: 'payload-hmac-sha256', secret, parameter } },
    'trigger-rule-mismatch-http-response-code': 401,
  };
  const cwd = writeFiles(scratchFolder('webhook'), { 'hooks.json': JSON.stringify([hook]) });
  const port = await freePort();
  const flags = ['-hooks', 'hooks.json', '-ip', '127.0.0.1', '-port', `${port}`];
  const server = await bench.keep(startProcess('webhook', flags, { cwd }));
  const url = `http://127.0.0.1:${port}`;
  await until('webhook', async () => (await fetch(url)).ok);
  // The kernel adds the page faults of each command that has ended, so the figure stands still once all have.
  const childFaults = () =>
    Number(readFileSync(join('/proc', `${server.child.pid}`, 'stat'), 'utf8').split(' ')[10]);
  async function hasRun(count: number): Promise<void> {
    let before = -1;
    await until('the commands of webhook', () => {
      const [last, now] = [before, childFaults()];
      before = now;
      return now === last && now >= count;
    });
  }
  return { ...server, url, hasRun };
}

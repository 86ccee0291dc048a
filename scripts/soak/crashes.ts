import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, runName } from '@dymploy/core';
import { containersOf, prepareDocker } from '@dymploy/testkit/docker';
import { until } from '@dymploy/testkit/process';
import { allowAll } from '@dymploy/testkit/project';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import * as history from './history.ts';
import { killRepeatedly } from './kills.ts';
import type { Soak } from './part.ts';
import { type EndedJob, type Repository, startRig } from './rig.ts';
import { allDelivered, startSink } from './sink.ts';
import { liveCommit, site, sshTarget, uploadsLeft } from './site.ts';
import { FIRST_REMOTE_STEP, LINGERING_REMOTE_STEP, watchWork } from './traces.ts';
import { mustEndItsLog, mustSucceed } from './verdicts.ts';

const NAMES = ['shop', 'blog'];
/** Only `main` deploys. */
const BRANCHES = ['main', 'main', 'main', 'topic'];
const MOST_UNFINISHED = 5;

const isCutOff = ({ state }: Job) => state === 'interrupted';

/** Kills the daemon again and again under a stream of pushes that build in Docker and deploy over SSH. */
export async function crashes(soak: Soak): Promise<void> {
  const docker = await prepareDocker({ install: true });
  if (typeof docker !== 'string') soak.defer(docker.stop);
  soak.needs(SSHD, () => (typeof docker === 'string' ? docker : undefined));
  const sshd = await soak.use(startSshd());
  const sinks = [await soak.use(startSink('first')), await soak.use(startSink('second'))];
  const work = await soak.use(watchWork(sshd.home));
  const rig = await startRig(soak, {
    config: {
      runner: undefined,
      queue: { keep_jobs: 0 },
      policy: [{ ...allowAll()[0], repositories: NAMES }],
      targets: { web: sshTarget(sshd.settings) },
      events: { sinks: sinks.map(({ settings }) => settings) },
    },
  });
  const repositories = NAMES.map(rig.repository);
  const pushes: history.Push[] = [];

  async function push({ name, commit: commitAll, git }: Repository, branch: string): Promise<string> {
    const commit = commitAll({ serial: `${pushes.length}` });
    git('push', '--force', 'origin', `HEAD:refs/heads/${branch}`);
    const sent = { name, ref: `refs/heads/${branch}`, commit, answer: 0 };
    pushes.push(sent);
    sent.answer = await rig.announce(name, commit, branch);
    return commit;
  }
  const runEverywhere = (branch: string) =>
    Promise.all(
      repositories.map(async (each) => rig.ended(await rig.jobAt(each.name, await push(each, branch)))),
    );

  for (const [index, name] of NAMES.entries()) repositories[index]?.commit(lingeringSite(name));
  soak.check('jobs work before the first kill', (await runEverywhere('main')).map(mustSucceed));

  const torn = new Set<string>();
  let readings = 0;
  const reader = setInterval(() => {
    for (const name of NAMES) if (!liveCommit(sshd, name)) torn.add(`${name}/current was not whole`);
    readings++;
  }, 20);
  soak.defer(() => clearInterval(reader));

  let killing = true;
  async function keepPushing(): Promise<void> {
    for (const random = soak.random.fork('pushes'); killing; await sleep(random.below(400))) {
      if (unfinished(sinks[0]?.events ?? []) >= MOST_UNFINISHED) continue;
      await push(random.pick(repositories), random.pick(BRANCHES));
    }
  }
  const kills = killRepeatedly(soak, rig, work.noteKill).finally(() => {
    killing = false;
  });
  const [aims] = await Promise.all([kills, keepPushing()]);

  // Catch-up has to find the pushes that met no daemon.
  const tipsAreBuilt = async () => history.unbuiltTips(pushes, await rig.client.jobs()).length === 0;
  await rig.wait('the newest commits', tipsAreBuilt).catch(() => {});
  const unbuilt = history.unbuiltTips(pushes, await rig.client.jobs());
  soak.check("each branch's newest commit was built or is marked interrupted", unbuilt);

  const earlier = await rig.client.jobs();
  const next = await runEverywhere('topic');
  const left = [...(await containersLeft(earlier.filter(isCutOff))), ...uploadsLeft(sshd)];
  // A job that ends by itself has its idle containers removed behind it.
  const remaining = () => containersLeft([...earlier, ...next]);
  await until('no container', async () => (await remaining()).length === 0).catch(() => {});
  soak.check('no container, upload or secrets file remains once the next job has run', [
    ...left,
    ...(await remaining()),
  ]);
  const last = await runEverywhere('main');
  soak.check(
    'the next deployment goes live',
    NAMES.map((name, index) => liveCommit(sshd, name) !== last[index]?.commit && `${name} is stale`),
  );
  await allDelivered(rig);

  const jobs: EndedJob[] = [];
  for (const job of await rig.client.jobs()) jobs.push(await rig.ended(job));
  const events = sinks.flatMap((sink) => sink.events);
  const cutOff = new Set(jobs.filter(isCutOff).map(({ id }) => id));
  const traces = work.traces().filter(({ job, what }) => what !== 'container die' || cutOff.has(job));
  const deployed = traces.filter(({ what }) => what === 'deployment').map(({ job }) => job);
  const isUnseen = (job: Job) => job.state === 'succeeded' && !traces.some((trace) => trace.job === job.id);
  soak.check('every 202 is a job', history.lostPushes(pushes, jobs));
  soak.check('no number is reused', history.reusedNumbers(jobs, events));
  soak.check('no job ran twice', history.repeatedRuns(jobs, events, deployed));
  soak.check('no two jobs of a repository overlapped', [
    ...history.overlaps(jobs, traces),
    ...jobs.filter(isUnseen).map((job) => `${runName(job)} succeeded with no sign of work`),
  ]);
  soak.check(
    'each sink got every event in order',
    sinks.flatMap((sink) => history.misdeliveries(jobs, sink.events)),
  );
  soak.check('current always named a whole release', [...torn]);
  soak.check(
    'every job succeeded or is marked interrupted, and its log says so',
    jobs.map((job) => (isCutOff(job) ? mustEndItsLog(job) : mustSucceed(job))),
  );
  const accepted = pushes.filter(({ answer }) => answer === 202).length;
  soak.note(
    `${soak.sizes.kills} kills: ${Object.entries(aims)
      .map(([aim, count]) => `${count} at ${aim}`)
      .join(', ')}`,
  );
  soak.note(
    `${pushes.length} pushes, ${accepted} answered 202; ${jobs.length} jobs, ${cutOff.size} interrupted`,
  );
  soak.note(`${events.length} events received; each release read ${readings} times`);
}

async function containersLeft(jobs: Job[]): Promise<string[]> {
  return (await containersOf())
    .filter(({ Labels }) => jobs.some(({ id }) => id === Labels['dymploy.job']))
    .map(({ Labels, State }) => `a container of ${Labels['dymploy.job']} is ${State}`);
}

function lingeringSite(name: string) {
  return site(name, {
    build: 'sleep 0.2',
    release: { before: [{ run: FIRST_REMOTE_STEP }] },
    deploy: {
      when: { branches: ['main'] },
      steps: [{ run: LINGERING_REMOTE_STEP }],
      check: { run: `test -s ${name}/current/1.html` },
    },
  });
}

/** By the events, as the daemon is often not there to be asked. */
function unfinished(events: history.SinkEvent[]): number {
  const states = new Map(events.map(({ job_id, state }) => [job_id, state]));
  return [...states.values()].filter((state) => state === 'queued' || state === 'running').length;
}

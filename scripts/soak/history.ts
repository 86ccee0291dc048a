// The promises about a history of jobs. Each returns its breaches; there is no input or output here.
import { type Job, runName } from '@dymploy/core';

export interface Push {
  name: string;
  ref: string;
  commit: string;
  /** The status of the webhook's answer; 0 if none came. */
  answer: number;
}

export interface SinkEvent extends Pick<Job, 'name' | 'number' | 'state' | 'started_at'> {
  id: string;
  job_id: string;
}

/** A sign that a job was at work, seen outside the daemon. */
export interface Trace {
  job: string;
  /** In milliseconds. */
  at: number;
  what: string;
}

export function lostPushes(pushes: Push[], jobs: Job[]): string[] {
  const known = new Set(jobs.map(placeOf));
  return pushes
    .filter((push) => push.answer === 202 && !known.has(placeOf(push)))
    .map((push) => `${placeOf(push)} was accepted and has no job`);
}

export function unbuiltTips(pushes: Push[], jobs: Job[]): string[] {
  const tips = new Map(pushes.map((push) => [`${push.name} ${push.ref}`, placeOf(push)]));
  const settled = jobs.filter(({ state }) => state === 'succeeded' || state === 'interrupted').map(placeOf);
  return [...tips.values()].filter((tip) => !settled.includes(tip)).map((tip) => `${tip} was not built`);
}

/** Events count too, as they would tell of a job that was later forgotten. */
export function reusedNumbers(jobs: Job[], events: SinkEvent[]): string[] {
  const claims = sightings(jobs, events).map((job): Pair => [runName(job), job.id]);
  return withSeveral(claims).map(([run, ids]) => `${run} names the jobs ${ids}`);
}

/** `deployments` has a job's id for each time that it began to deploy. */
export function repeatedRuns(jobs: Job[], events: SinkEvent[], deployments: string[]): string[] {
  const starts = sightings(jobs, events).flatMap(({ id, started_at }): Pair[] =>
    started_at ? [[id, started_at]] : [],
  );
  return [
    ...withSeveral(starts).map(([id, times]) => `${id} started at ${times}`),
    ...withSeveral(deployments.map((id, index) => [id, `${index}`])).map(([id]) => `${id} deployed twice`),
    ...withSeveral(jobs.map((job) => [placeOf(job), job.id])).map(([place, ids]) => `${place} ran as ${ids}`),
  ];
}

/** In each repository, nothing of a job may be seen once a later one is at work. */
export function overlaps(jobs: Job[], traces: Trace[]): string[] {
  const byId = new Map(jobs.map((job) => [job.id, job]));
  const newest = new Map<string, { job: Job; what: string }>();
  const found = new Set<string>();
  for (const { job: id, what } of traces.toSorted((a, b) => a.at - b.at)) {
    const job = byId.get(id);
    if (!job) continue;
    const later = newest.get(job.name);
    if (!later || later.job.number < job.number) newest.set(job.name, { job, what });
    else if (later.job !== job)
      found.add(`${runName(job)} (${what}) outlasted the start of #${later.job.number} (${later.what})`);
  }
  return [...found];
}

/** An event may come again, but only straight after itself. */
export function misdeliveries(jobs: Job[], events: SinkEvent[]): string[] {
  const fresh = events.filter((event, index) => event.id !== events[index - 1]?.id);
  const states = new Map<string, string[]>();
  const latest = new Map<string, number>();
  const breaches: string[] = [];
  for (const event of fresh) {
    states.set(event.job_id, [...(states.get(event.job_id) ?? []), event.state]);
    const line = `${event.name} ${event.state === 'queued' ? 'queued' : 'ran'}`;
    if (event.number < (latest.get(line) ?? 0)) breaches.push(`${runName(event)} ${event.state} came late`);
    latest.set(line, event.number);
  }
  for (const job of jobs) {
    const got = states.get(job.id)?.join(', ') ?? 'nothing';
    const due = ['queued', ...(job.started_at ? ['running'] : []), job.state].join(', ');
    if (got !== due) breaches.push(`${runName(job)} was ${due}, but the sink got ${got}`);
  }
  return breaches;
}

type Pair = [key: string, value: string];

function withSeveral(pairs: Pair[]): Pair[] {
  const values = new Map<string, Set<string>>();
  for (const [key, value] of pairs) values.set(key, (values.get(key) ?? new Set()).add(value));
  return [...values].filter(([, set]) => set.size > 1).map(([key, set]) => [key, [...set].join(' and ')]);
}

function sightings(jobs: Job[], events: SinkEvent[]) {
  return [...jobs, ...events.map((event) => ({ ...event, id: event.job_id }))];
}

function placeOf({ name, ref, commit }: Omit<Push, 'answer'>): string {
  return `${name} ${ref} at ${commit}`;
}

import { isFinished, type Job, MIB, type TargetOutcome } from '@dymploy/core';
import type { Context } from '../context.ts';
import { owns, tenantOf } from '../tenancy.ts';
import { authorize, authorizeJob } from './access.ts';
import type { Command } from './command.ts';

const LONGEST = { history: 100, logs: 200, targets: 100 };

export async function historyPage(context: Context, command: Command) {
  const { jobs: queue } = context.host;
  const { application } = await authorize(context, command);
  const { before } = command;
  const cursor = before ? await queue.get(before) : undefined;
  if (before && !(cursor && owns(context, application, cursor)))
    throw new Error('before names no job of this app');
  const limit = within(command.limit, LONGEST.history);
  const found = await queue.list({ origin: tenantOf(context, application), before: cursor?.id, limit });
  const jobs = cut(found.map(shownJob));
  const mayGoOn = jobs.length === limit || jobs.length < found.length;
  return { jobs, next_cursor: (mayGoOn && jobs.at(-1)?.id) || '' };
}

export async function logPage(context: Context, command: Command) {
  const { jobs: queue } = context.host;
  // The state is read before the log, so that a final one vouches for the log's last line.
  const job = await authorizeJob(context, command);
  const { after } = command;
  if (after < 0) throw new Error('after is negative');
  const limit = within(command.limit, LONGEST.logs);
  const entries = cut(await queue.readLog(job.id, { after, limit }));
  const last = entries.at(-1)?.seq;
  const mayGoOn =
    entries.length === limit ||
    (last !== undefined && (await queue.readLog(job.id, { after: last, limit: 1 })).length > 0);
  const finished = isFinished(job);
  return { page: { entries, state: job.state, finished, complete: finished && !mayGoOn }, mayGoOn };
}

/** Leaves out step timings, which have no bound, and target states that Dymmer does not know. */
export function shownJob({ steps: _, details, ...job }: Job): Job {
  if (!details?.targets.length || details.targets.length > LONGEST.targets) return job;
  const shown = (target: TargetOutcome): TargetOutcome =>
    target.state === 'held' || target.state === 'not_applicable' ? { ...target, state: 'skipped' } : target;
  return { ...job, details: { ...details, targets: details.targets.map(shown) } };
}

function within(limit: number, most: number): number {
  return limit >= 1 && limit <= most ? limit : most;
}

/** As many as fit in 1 MiB, and one at least. */
function cut<Item>(items: Item[]): Item[] {
  let bytes = 0;
  return items.filter((item, index) => {
    bytes += Buffer.byteLength(JSON.stringify(item)) + 1;
    return index === 0 || bytes <= MIB;
  });
}

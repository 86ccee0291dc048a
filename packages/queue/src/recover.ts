import { type Job, messageOf } from '@dymploy/core';
import type { QueueOptions } from './contract.ts';
import { type JobTable, now, parseRow, type StoredJob } from './job-table.ts';
import { closeAbandonedLog } from './log/job-log.ts';
import { lastLineOf } from './log/last-line.ts';
import { logPaths } from './log/read.ts';

const ERROR = 'the daemon ended while the job was running';

/** Ends the jobs that the last process left running, and returns those that wait, oldest first. */
export async function recover<Input>(
  { store, logsDir, logger, kindOnResume }: QueueOptions<Input>,
  table: JobTable<Input>,
): Promise<StoredJob<Input>[]> {
  const inState = async (state: Job['state']) => {
    const query = store.db.selectFrom('jobs').selectAll().where('state', '=', state).orderBy('position');
    return (await query.execute()).map(parseRow<Input>);
  };
  for (const stored of await inState('running')) {
    const { id, name } = stored.job;
    const changes = interruption(stored.job);
    await closeAbandonedLog(logPaths(logsDir, id), lastLineOf({ ...stored.job, ...changes })).catch((error) =>
      logger.warn({ job: id, error: messageOf(error) }, 'could not close the log of an interrupted job'),
    );
    await store.write((write) => table.update(write, stored, changes));
    logger.warn({ job: id, name }, 'job interrupted');
  }
  const resume = (stored: StoredJob<Input>) => {
    const kind = kindOnResume?.(stored.job, stored.input) ?? stored.job.kind;
    return kind === stored.job.kind ? stored : store.write((write) => table.update(write, stored, { kind }));
  };
  return Promise.all((await inState('queued')).map(resume));
}

function interruption({ steps, details }: Job): Partial<Job> {
  const cutOff = <Part extends { state: string }>(part: Part): Part =>
    part.state === 'running' ? { ...part, state: 'aborted' } : part;
  return {
    state: 'interrupted',
    finished_at: now(),
    error: ERROR,
    ...(steps && { steps: steps.map(cutOff) }),
    ...(details && { details: { ...details, targets: details.targets.map(cutOff) } }),
  };
}

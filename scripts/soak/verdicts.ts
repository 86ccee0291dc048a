// What is asked of a job that met a fault, and of the one after it.
import { runName } from '@dymploy/core';
import type { Breach } from './part.ts';
import type { EndedJob } from './rig.ts';

export function mustSucceed(job: EndedJob): Breach {
  return job.state === 'succeeded' ? mustEndItsLog(job) : described(job, 'did not succeed');
}

/** `cause` is looked for in the job's error and in its last lines, where a user would look. */
export function mustFailSaying(job: EndedJob, cause: RegExp): Breach {
  if (job.state !== 'failed') return described(job, 'did not fail');
  if (!cause.test([job.error, ...job.log.slice(-12)].join('\n')))
    return described(job, `does not say ${cause}`);
  return mustEndItsLog(job);
}

/** A success is allowed only if the work was really done. */
export function mustFailOrBeDone(job: EndedJob, cause: RegExp, isDone: boolean): Breach {
  if (job.state !== 'succeeded') return mustFailSaying(job, cause);
  return isDone ? mustEndItsLog(job) : described(job, 'claims work that was not done');
}

export function mustEndItsLog(job: EndedJob): Breach {
  return !job.log.at(-1)?.startsWith(`job finished: ${job.state}`) && described(job, 'lacks its last line');
}

/** For the record: how the job ended, in its own words. */
export function outcomeOf({ state, exit_code, error }: EndedJob): string {
  return state === 'failed' ? `failed, ${error?.slice(0, 120) ?? `exit ${exit_code}`}` : state;
}

function described(job: EndedJob, complaint: string): string {
  return [`${runName(job)} (${outcomeOf(job)}) ${complaint}:`, ...job.log.slice(-8)].join('\n  ');
}

import type { Job, LogEntry } from '@dymploy/core';
import { type LogPaths, readPage } from './read.ts';

const OPENING = 'job finished: ';

export function lastLineOf(job: Job): string {
  return OPENING + outcomeOf(job);
}

/**
 * The last line of a finished job's log, if the file ends at `seq` without it. It is written after the job's
 * state, so a kill or a full disk can come between.
 */
export function missingLastLine(paths: LogPaths, job: Job, seq: number): LogEntry[] {
  const [last, next] = readPage(paths, Math.max(0, seq - 1), 2);
  const endsHere = !next && (last?.seq ?? 0) === seq;
  if (!endsHere || (last?.stream === 'system' && last.text.startsWith(OPENING))) return [];
  const time = job.finished_at ?? job.created_at;
  return [{ seq: seq + 1, time, stream: 'system', text: oneLine(lastLineOf(job)) }];
}

export function outcomeOf({ state, exit_code, error, stop_reason }: Job): string {
  if (state === 'aborted') return `aborted (${stop_reason})`;
  if (state === 'interrupted') return `interrupted (${error})`;
  return exit_code === undefined ? `${state}: ${error}` : `${state} (exit code ${exit_code})`;
}

export function oneLine(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, ' ');
}

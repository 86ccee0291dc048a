import { DAY, formatDuration, HOUR, MINUTE } from '@dymploy/core';
import { now } from './api.ts';

export interface Span {
  state: string;
  started_at?: string;
  finished_at?: string;
}

/** Milliseconds, so far if it is running. Unknown if it never started, or a crash cut it off. */
export function durationOf({ state, started_at, finished_at }: Span): number | undefined {
  if (!started_at || state === 'skipped' || state === 'interrupted') return undefined;
  if (!finished_at && state !== 'running') return undefined;
  return Math.max(0, (finished_at ? Date.parse(finished_at) : now()) - Date.parse(started_at));
}

export function took(span: Span): string {
  const duration = durationOf(span);
  return duration === undefined ? '' : formatDuration(duration);
}

export function ago(time: string): string {
  const age = now() - Date.parse(time);
  if (age < MINUTE) return 'just now';
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  return age < 2 * DAY ? `${Math.floor(age / HOUR)} h ago` : `${Math.floor(age / DAY)} days ago`;
}

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const BRIEF = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export const fullTime = (time: string) => FULL.format(Date.parse(time));
export const briefTime = (time: string) => BRIEF.format(Date.parse(time));

import { DAY, HOUR, MINUTE, SECOND } from '@dymploy/core';

/** RFC 3339 in whole seconds. */
export function timestamp(time: string): string {
  return time.replace(/\.\d+/, '');
}

/** `5m ago`. */
export function ago(time: string): string {
  const age = elapsed(time);
  if (age < MINUTE) return `${Math.floor(age / SECOND)}s ago`;
  if (age < HOUR) return `${Math.floor(age / MINUTE)}m ago`;
  return age < 2 * DAY ? `${Math.floor(age / HOUR)}h ago` : `${Math.floor(age / DAY)}d ago`;
}

/** Milliseconds up to `end`, or up to now. */
export function elapsed(start: string, end?: string): number {
  return Math.max((end ? Date.parse(end) : Date.now()) - Date.parse(start), 0);
}

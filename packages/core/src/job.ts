import type { Job } from './schemas.ts';

export function isFinished({ state }: Pick<Job, 'state'>): boolean {
  return state !== 'queued' && state !== 'running';
}

/** `github/acme/shop #12`. */
export function runName({ name, number }: Pick<Job, 'name' | 'number'>): string {
  return `${name} #${number}`;
}

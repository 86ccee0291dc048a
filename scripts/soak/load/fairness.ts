import { type Job, runName } from '@dymploy/core';

export interface Change {
  type: string;
  job: Pick<Job, 'id' | 'name' | 'number'>;
}

/** The jobs that more than `allowed` later ones overtook while they were next in a free repository. */
export function starved(changes: Change[], allowed: number): string[] {
  const waiting = new Map<string, { job: Change['job']; overtaken: number }>();
  const busy = new Set<string>();
  const breaches: string[] = [];
  for (const { type, job } of changes) {
    if (type === 'queued') waiting.set(job.id, { job, overtaken: 0 });
    if (type === 'finished') busy.delete(job.name);
    if (type !== 'started') continue;
    const blocked = new Set(busy);
    for (const [id, older] of waiting) {
      if (id === job.id) break;
      if (blocked.has(older.job.name)) continue;
      blocked.add(older.job.name);
      if (older.overtaken++ === allowed) {
        breaches.push(`${runName(older.job)} was passed over more than ${allowed} times`);
      }
    }
    waiting.delete(job.id);
    busy.add(job.name);
  }
  return breaches;
}

import type { Job, Revision } from '@dymploy/core';
import { type JobEvent, jobEvent } from '@dymploy/event-outbox';
import type { JobInput } from './job-input.ts';

/** What the outbox keeps of a change of state. */
export interface Change {
  event: JobEvent;
  revision: Revision;
}

export function changeOf(job: Job, { revision }: JobInput): Change {
  return { event: jobEvent(job), revision };
}

import type { ControlPlane } from '@dymploy/control-plane';
import type { Logger } from '@dymploy/core';
import type { Outbox } from '@dymploy/event-outbox';
import type { Intake } from '@dymploy/intake';
import type { Queue } from '@dymploy/queue';
import type { Store } from '@dymploy/store';
import type { Change } from './change.ts';
import type { JobInput } from './job-input.ts';
import type { Workshop } from './workshop.ts';

/** The running pieces of an engine. */
export interface Parts {
  store: Store;
  workshop: Workshop;
  queue: Queue<JobInput>;
  intake: Intake<JobInput>;
  outbox: Outbox<Change>;
  logger: Logger;
  /** For each backup under way, the jobs whose artifacts it has yet to read. */
  pinned: Set<ReadonlySet<string>>;
  controlPlane?: ControlPlane;
}

import { setFlagsFromString } from 'node:v8';
import { SECOND } from '@dymploy/core';
import type { Engine } from '@dymploy/engine';

const QUIET_AFTER = 10 * SECOND;

/** V8 sizes its heap by the machine, and keeps what a job needed. The builds have better use for that memory. */
export function keepMemoryLow(jobs: Engine['jobs']): void {
  setFlagsFromString('--heap-growing-percent=50');
  const timer = setTimeout(() => {
    // A Node that was built without the inspector only keeps more.
    if (jobs.counts().running === 0) giveMemoryBack().catch(() => {});
  }, QUIET_AFTER).unref();
  jobs.subscribe(({ type }) => {
    if (type === 'finished') timer.refresh();
  });
}

/** Unlike an ordinary collection, this one also shrinks the heap. The session is within the process: no port opens. */
async function giveMemoryBack(): Promise<void> {
  const { Session } = await import('node:inspector/promises');
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Not before the inspector has left the call that answers.
  setImmediate(() => session.disconnect());
}

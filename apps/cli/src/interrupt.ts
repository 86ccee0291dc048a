import { UserError } from '@dymploy/core';
import { onClosedPipe } from './terminal/output.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** For work that must clean up: Ctrl-C or a closed pipe fires its signal. A second Ctrl-C leaves at once. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const interrupt = () => controller.abort(new UserError('interrupted'));
  for (const name of SIGNALS) process.once(name, interrupt);
  onClosedPipe(interrupt);
  try {
    const result = await work(controller.signal);
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    throw controller.signal.reason ?? error;
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}

import { formatDuration, MINUTE, messageOf, UserError, unlessAborted, withDeadline } from '@dymploy/core';

export const LISTING_BUDGET = MINUTE;
export const DESCRIBING_BUDGET = 5 * MINUTE;

/** Runs a wait on the forge in what is left of the time. Rejects with `NoAnswer`. */
export type Budget = <Result>(ask: (signal: AbortSignal) => Promise<Result>) => Promise<Result>;

/** The forge failed, or took too long. */
export class NoAnswer extends UserError {
  override name = 'NoAnswer';

  constructor(cause: unknown) {
    super(messageOf(cause), 'unavailable', { cause });
  }
}

/** Costs nothing until it is spent. */
export function createBudget(total: number, closing: AbortSignal): Budget {
  const end = performance.now() + total;
  const expired = () => new Error(`the forge did not answer within ${formatDuration(total)}`);
  return async (ask) => {
    try {
      const milliseconds = end - performance.now();
      if (milliseconds <= 0) throw expired();
      return await withDeadline({ milliseconds, expired, signal: closing }, (signal) => {
        signal.throwIfAborted();
        // Raced, because a provider may be slow to clean up after the signal.
        return unlessAborted(ask(signal), signal);
      });
    } catch (error) {
      throw new NoAnswer(error);
    }
  };
}

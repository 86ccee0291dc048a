import { createLocks, unlessAborted } from '@dymploy/core';

export type Turns = ReturnType<typeof createTurns>;

/** Lets jobs run side by side, but one that must be alone with no other. They go in the order of asking. */
export function createTurns() {
  const door = createLocks();
  const inside = new Set<Promise<void>>();
  return {
    /** Resolves to the function that ends the turn. */
    async take({ alone, signal }: { alone: boolean; signal: AbortSignal }): Promise<() => void> {
      const reopen = await door.take('door', signal);
      if (alone) {
        await unlessAborted(Promise.all(inside), signal).catch((error) => {
          reopen();
          throw error;
        });
        return reopen;
      }
      let leave = () => {};
      const stay = new Promise<void>((resolve) => {
        leave = resolve;
      }).then(() => void inside.delete(stay));
      inside.add(stay);
      reopen();
      return leave;
    },
    isHeldUp: () => door.isTaken('door'),
  };
}

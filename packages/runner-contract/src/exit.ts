import { formatMemory } from '@dymploy/core';

/** The exit code of a process that got KILL. */
export const KILLED = 137;

/** How a container ended. */
export interface Exit {
  code: number;
  outOfMemory: boolean;
}

/** What to say when a container that was not told to stop may have run out of memory. */
export function memoryNote({ code, outOfMemory }: Exit, memory: number): string | undefined {
  const limit = `the limit is ${formatMemory(memory)}`;
  if (outOfMemory) return `ran out of memory: ${limit}`;
  // It is not always reported before the exit.
  return code === KILLED ? `was killed, most likely because it ran out of memory: ${limit}` : undefined;
}

import { hostname } from 'node:os';
import { counted, safeLine } from '@dymploy/core';
import type { RunContext } from '@dymploy/runner-contract';
import type { Connection, Machine } from './machine.ts';

export interface Arrival {
  connection: Connection;
  /** For its turn, in milliseconds. */
  waited: number;
}

export interface ArrivalContext extends RunContext {
  /** Ends the wait for the turn, in place of `signal`. */
  patience?: AbortSignal;
}

export async function logInAndTakeTurn(
  machine: Machine,
  owner: string,
  { job, reporter, signal, patience = signal }: ArrivalContext,
  resumes?: string,
): Promise<Arrival> {
  const connection = await machine.connect(owner, signal, resumes);
  const since = performance.now();
  let awaited: string | undefined;
  function onWait(holder: string): void {
    if (holder === awaited) return;
    awaited = holder;
    const who = safeLine(holder, false).slice(0, 200) || 'another dymploy';
    reporter.log(`waiting for ${who}, which is deploying this repository to this target`);
  }
  try {
    const ended = await connection.takeTurn({
      name: `job ${job.id} on ${hostname()}`,
      onWait,
      signal: patience,
    });
    if (ended > 0 && !resumes)
      reporter.log(`ended ${counted(ended, 'command')} that an earlier job left running`);
    return { connection, waited: performance.now() - since };
  } catch (error) {
    connection.close();
    throw error;
  }
}

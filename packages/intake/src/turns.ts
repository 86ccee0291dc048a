import { type Repository, repositoryKey } from '@dymploy/core';
import type { Budget } from './budget.ts';

export interface Turn {
  /** The ref's tip. Reuses the answer to a question that was put after this turn was asked for. */
  tip(ask: () => Promise<string | undefined>): Promise<string | undefined>;
  /** Lets the next one go. Safe once the write is asked for, since writes keep their order. */
  pass(): void;
}

interface Lane {
  last?: Promise<void>;
  look?: { askedAt: number; tip: string | undefined };
}

export type InTurn = ReturnType<typeof createTurns>;

/** Makes looking at a ref and queueing its commit one step, so that an older commit never lands behind a newer. */
export function createTurns() {
  const lanes = new Map<string, Lane>();
  let clock = 0;

  return async function inTurn<Result>(
    place: Repository & { ref: string },
    budget: Budget,
    work: (turn: Turn) => Promise<Result>,
  ): Promise<Result> {
    const key = `${repositoryKey(place)} ${place.ref}`;
    const lane = lanes.get(key) ?? {};
    const arrivedAt = ++clock;
    const previous = lane.last;
    let pass = () => {};
    const passed = new Promise<void>((resolve) => {
      pass = resolve;
    });
    const last = previous ? previous.then(() => passed) : passed;
    lane.last = last;
    lanes.set(key, lane);
    void last.then(() => lane.last === last && lanes.delete(key));

    async function tip(ask: () => Promise<string | undefined>) {
      if (!lane.look || lane.look.askedAt < arrivedAt) lane.look = { askedAt: ++clock, tip: await ask() };
      return lane.look.tip;
    }

    try {
      if (previous) await budget(() => previous);
      return await work({ tip, pass });
    } finally {
      pass();
    }
  };
}

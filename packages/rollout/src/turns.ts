// The daemon and the trials on one machine take turns on each target, of either kind.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, MINUTE, type Repository, repositoryName, withDeadline } from '@dymploy/core';
import { ownerOf } from '@dymploy/deploy';
import type { RunContext } from '@dymploy/runner-contract';
import { tryFileLock } from '@dymploy/store';
import type { Services } from './services.ts';

const LONGEST_WAIT = 60 * MINUTE;
const POLL = 100;

export interface Turn {
  /** A file's name. */
  key: string;
  /** Whom a job waits for when it is taken. */
  holder: string;
  onWait?(): void;
}

export function turnOn(repository: Repository, target: string): Turn {
  const holder = `a dymploy try --deploy or a job that is deploying ${repositoryName(repository)} to ${target}`;
  return { key: ownerOf(repository, target), holder };
}

/** The result ends the turn; `undefined` if it is taken. */
export function tryTurn({ turnsDir }: Services, { key }: Turn): (() => void) | undefined {
  mkdirSync(turnsDir, { recursive: true, mode: 0o750 });
  return tryFileLock(join(turnsDir, `${key}.turn`));
}

export async function inTurn<Result>(
  services: Services,
  turn: Turn,
  context: RunContext,
  work: () => Promise<Result>,
): Promise<Result> {
  const end = tryTurn(services, turn) ?? (await awaitTurn(services, turn, context));
  try {
    return await work();
  } finally {
    end();
  }
}

function awaitTurn(services: Services, turn: Turn, { reporter, signal }: RunContext): Promise<() => void> {
  reporter.log(`waiting for ${turn.holder}`);
  turn.onWait?.();
  const expired = () =>
    new Error(`waited ${formatDuration(LONGEST_WAIT)} for ${turn.holder}: end it, and retry`);
  return withDeadline({ milliseconds: LONGEST_WAIT, expired, signal }, async (deadline) => {
    for (;;) {
      await sleep(POLL);
      deadline.throwIfAborted();
      const end = tryTurn(services, turn);
      if (end) return end;
    }
  });
}

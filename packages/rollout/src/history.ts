// What a repository has put on one target, and how each event changes that. No input or output here.
import type { Revision } from '@dymploy/core';
import type { OpenUpload, Outcome } from '@dymploy/deploy';

const KEPT_RUNS = 5;

export interface JobName {
  job: string;
  number: number;
}

/** The job that built an artifact. */
export interface Build extends JobName {
  /** Its place among the repository's runs: its number, or that of the run it repeats. */
  order: number;
}

/** A build, as it was brought to one target. */
export interface Run extends Build {
  revision: Revision;
  /** The job whose folder holds the artifact and plan: the builder, or a retry or promotion of it. */
  holder: JobName;
  archive: { file: string; sha256: string; size: number };
  /** The targets that the same job set out to deploy. */
  peers: string[];
  /** Its folder's name on the machine. */
  release?: string;
  at: string;
  /** A rollback went past it, so only `--to` returns to it. */
  rolledBack?: boolean;
}

export interface Attempt {
  run: Run;
  state: 'failed' | 'unverified';
  rollback: boolean;
}

export interface History {
  /** Latest deployed first. A rollback leaves the order as it is. */
  good: Run[];
  /** What has touched the target since it was last known to be sound, latest first. */
  attempts: Attempt[];
  /** Failed runs that a rollback has passed, latest first. Their objects may still be in a bucket. */
  abandoned?: Run[];
  held?: Run;
  /** A process or an upload may remain on the machine. */
  leftovers: boolean;
  /** Uploads in parts that may remain in the bucket. */
  openUploads?: OpenUpload[];
}

export const EMPTY_HISTORY: History = { good: [], attempts: [], leftovers: false };

export function liveRun({ good }: History): Run | undefined {
  return good.find((run) => !run.rolledBack);
}

/** Where a rollback goes when it is not told. One that failed is tried again. */
export function rollbackDestination({ good, attempts: [attempt] }: History): Run | undefined {
  if (attempt?.rollback) return good.find(({ job }) => job === attempt.run.job);
  return good.filter((run) => !run.rolledBack)[attempt ? 0 : 1];
}

/** The live run, if putting this one there would go back in time. */
export function newerLiveRun(history: History, order: number, commit: string): Run | undefined {
  const live = liveRun(history);
  return live && live.order > order && live.revision.commit !== commit ? live : undefined;
}

/** Stored before the target is touched, so a crash at any later moment already reads as unverified. */
export function begin(history: History, run: Run, rollback: boolean): History {
  const attempts = [{ run, state: 'unverified' as const, rollback }, ...history.attempts].slice(0, KEPT_RUNS);
  return { ...history, attempts, leftovers: true };
}

export function settle(begun: History, { left, restored, clean }: Outcome, at: string): History {
  const [attempt, ...earlier] = begun.attempts;
  const history = { ...begun, attempts: earlier, leftovers: !clean };
  if (!attempt) return history;
  if (left === 'deployed') return makeLive(history, { ...attempt, run: { ...attempt.run, at } });
  if (left === 'changed' || left === 'unknown') {
    return {
      ...history,
      attempts: [{ ...attempt, state: left === 'changed' ? 'failed' : 'unverified' }, ...earlier],
    };
  }
  // The switch back proves whatever `current` named, even a release that a crash had cut off.
  const known = [...history.good.map((run) => ({ run, rollback: true })), ...earlier];
  const proven = restored && known.find(({ run }) => run.release === restored);
  return proven ? makeLive(history, proven) : history;
}

export function hold(history: History, run: Run): History {
  const superseded = [history.held, liveRun(history)].some((other) => other && other.order > run.order);
  return superseded ? history : { ...history, held: run };
}

export function runsOf({ good, attempts, abandoned = [], held }: History): Run[] {
  return [...attempts.map(({ run }) => run), ...good, ...abandoned, ...(held ? [held] : [])];
}

/** Those since the last good deployment that were not reverted, latest first. */
export function failedRuns({ attempts, abandoned = [] }: History): Run[] {
  return [...attempts.filter(({ rollback }) => !rollback).map(({ run }) => run), ...abandoned];
}

function makeLive(history: History, { run, rollback }: Pick<Attempt, 'run' | 'rollback'>): History {
  const others = history.good.filter(({ job }) => job !== run.job);
  const place = rollback
    ? Math.max(
        0,
        history.good.findIndex(({ job }) => job === run.job),
      )
    : 0;
  const passed = others.slice(0, place).map((other) => ({ ...other, rolledBack: true }));
  const all = [...passed, { ...run, rolledBack: false }, ...others.slice(place)];
  // Runs that were rolled back must not push out the ones that a rollback needs.
  const reachable = all.filter(({ rolledBack }) => !rolledBack).slice(0, KEPT_RUNS);
  const good = all.filter((kept, index) => index < KEPT_RUNS || reachable.includes(kept));
  const held = history.held && history.held.order > run.order ? history.held : undefined;
  const abandoned = rollback ? failedRuns(history).slice(0, KEPT_RUNS) : [];
  return { ...history, good, attempts: [], abandoned, held };
}

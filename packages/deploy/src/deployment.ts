import type { Revision } from '@dymploy/core';
import type { RemoteStep } from '@dymploy/manifest';
import type { Machine } from './machine.ts';
import type { TargetPlan } from './target-plan.ts';

/** One version, to be put on one machine. */
export interface Deployment {
  machine: Machine;
  target: string;
  version: Version;
  /** Called at most once, and only for a plan that asks. Its values are masked from then on. */
  fetchSecrets?(signal: AbortSignal): Promise<Buffer>;
  /** Restores an earlier version. `steps`, if given, replace its own. */
  rollback?: { steps?: RemoteStep[] };
  /** `false` saves removing the uploads that a crash left before making new ones. They go at the end anyway. */
  mayFindLeftovers?: boolean;
  /** What a release folder holds, for the switch back. One that is not found is served by this plan's steps. */
  findVersion?(release: string): Promise<Version | undefined>;
  /** The last release known to be good. It is kept, whatever `current` names. */
  lastGood?: string;
}

export interface Version {
  revision: Revision;
  plan: TargetPlan;
  archive?: Archive;
  /** Its folder's name under `releases`, with `plan.release`. Default: a new one. */
  release?: string;
}

/** The slice of an artifact that a machine needs. */
export interface Archive {
  path: string;
  record: { sha256: string; size: number };
}

export type Phase =
  'secrets' | 'connect' | 'upload' | 'release' | 'before' | 'steps' | 'check' | 'after' | 'finally';

/** `changed`: steps ran and nothing reverted them. `unknown`: the machine was lost meanwhile. */
export type TargetState = 'untouched' | 'deployed' | 'reverted' | 'changed' | 'unknown';

export interface Failure {
  /** An `exit` has a code, an `error` is the runner's, and a `stop` was requested. */
  kind: 'exit' | 'error' | 'stop';
  /** 0 unless the kind is `exit`. */
  exitCode: number;
  phase: Phase;
  message: string;
}

export interface Outcome {
  /** Its message names the target, the phase and the state that the target was left in. */
  failure?: Failure;
  left: TargetState;
  /** The release that was switched back to, and passed its steps and check. */
  restored?: string;
  /** The secrets that went live. */
  secrets?: Buffer;
  /** No process or upload remains on the machine. */
  clean: boolean;
}

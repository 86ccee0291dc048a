import type { Job, Logger, Repository, Revision, UnreachableRepository } from '@dymploy/core';
import type { Rule } from '@dymploy/policy';
import type { Delivery, Provider } from '@dymploy/provider-contract';
import type { NewJob, Queue } from '@dymploy/queue';
import type { Store } from '@dymploy/store';

/** The one way into the queue. */
export interface Intake<Input> {
  /** For a delivery that is authenticated and parsed. Asks the forge for 3 s at most. */
  deliver(providerName: string, delivery: Delivery): Promise<Answer>;
  /** For one that is being turned away for now: leaves its allowed refs to catch-up, and never waits for the forge. */
  defer(delivery: Delivery): Promise<void>;
  /** The policy (`forbidden`), then the queue's rules. No tip check, and the ref's memory stays as it is. */
  admit(revision: Revision, job: NewJob<Input>): Promise<Job>;
  /**
   * Resolves a short or full ref and admits it as one step. A build becomes the ref's last admitted commit,
   * unless it is an application's and the ref's pushes are not.
   */
  admitRef(
    repository: Repository,
    ref: string,
    makeJob: (revision: Revision) => NewJob<Input> | Promise<NewJob<Input>>,
    options: { build: boolean },
  ): Promise<Job>;
  /** To call at start and again after each reload, so that a changed policy counts from that moment. */
  startCatchUp(): void;
  unreachable(): UnreachableRepository[];
  /** Forgets delivery ids past their bounds. */
  prune(): Promise<void>;
  /** Ends catch-up and every wait on a forge. */
  close(): Promise<void>;
}

export interface IntakeOptions<Input> {
  store: Store;
  queue: Queue<Input>;
  logger: Logger;
  /** Always the current policy. */
  rules(): Rule[];
  /** Always the current providers, by name. */
  forges(): Map<string, Forge>;
  /** What a push becomes. */
  buildJob(revision: Revision, deliveryId?: string): Promise<NewJob<Input>>;
}

export interface Forge {
  provider: Provider;
  verifyTip: boolean;
  /** Milliseconds; 0 switches catch-up off. */
  pollInterval: number;
}

export type Answer =
  'accepted' | 'ignored' | 'forbidden' | 'duplicate' | 'stale' | 'unverified' | 'closed' | 'dropped' | 'busy';

import type { Artifact } from '@dymploy/artifact';
import type { Deployment, TargetPlan } from '@dymploy/deploy';
import type { Target } from './contract.ts';
import type { Run } from './history.ts';

/** One run on its way to one target. */
export interface Delivery {
  name: string;
  target: Target;
  run: Run;
  plan: TargetPlan;
  /** Saves verifying the run's artifact again. */
  artifact?: Artifact;
  rollback?: Deployment['rollback'];
  /** It may replace what another repository or target put in a bucket. */
  takeOver?: boolean;
  /** The time of the lock that a good deployment lifts. */
  lifts?: string;
}

import type { Build, Reporter } from '@dymploy/runner-contract';
import type { Cluster } from './cluster.ts';
import type { Pods } from './pods.ts';
import type { Settings } from './settings.ts';

/** What starting a pod takes. */
export interface Site {
  cluster: Cluster;
  settings: Settings;
  pods: Pods;
}

export interface Job extends Site {
  build: Build;
  reporter: Reporter;
  /** Fires when the opening of the build is no longer wanted. */
  signal: AbortSignal;
}

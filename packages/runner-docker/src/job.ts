import type { Build, Reporter } from '@dymploy/runner-contract';
import type { Containers } from './containers.ts';
import type { Engine } from './engine.ts';
import type { Settings } from './settings.ts';

/** What getting an image takes. */
export interface ImageJob {
  engine: Engine;
  settings: Settings;
  build: Build;
  reporter: Reporter;
  /** Fires when the work is no longer wanted, or the engine is lost. */
  signal: AbortSignal;
}

export interface Job extends ImageJob {
  containers: Containers;
}

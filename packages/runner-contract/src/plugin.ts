import type { Revision } from '@dymploy/core';
import type { BackendOptions, BuildBackend } from './build-backend.ts';
import type { Runner } from './runner.ts';

/** Rises with each change to these contracts that a plugin would have to follow. */
export const PLUGIN_CONTRACT = 1;

/** The default export of a module that `runner.kind` names. */
export type Plugin<Params = Record<string, unknown>> = BackendPlugin<Params> | RunnerPlugin<Params>;

interface Declaration {
  /** Write the number itself: it says which contract the plugin was written for. */
  contract: typeof PLUGIN_CONTRACT;
  /** A JSON Schema of the plugin's own keys of `runner.params`. */
  params?: { properties?: Record<string, object>; required?: readonly string[]; [keyword: string]: unknown };
}

/** Runs build steps. dymploy does the rest: checkout, manifest, caches, packing and deployment. */
export interface BackendPlugin<Params = Record<string, unknown>> extends Declaration {
  createBackend(params: Params, options: BackendOptions): BuildBackend | Promise<BuildBackend>;
}

/** Does all the work of a job. */
export interface RunnerPlugin<Params = Record<string, unknown>> extends Declaration {
  createRunner(params: Params, options: BackendOptions): Runner<PluginJob> | Promise<Runner<PluginJob>>;
  /** Without it, pull requests from forks are refused before the runner sees them. */
  isolatesForks?: boolean;
}

export interface PluginJob {
  revision: Revision;
  /** Checks the commit out, and keeps the folder for as long as `work` runs. */
  withWorkingCopy<Result>(work: (folder: string) => Promise<Result>): Promise<Result>;
}

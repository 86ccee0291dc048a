import type { WorkingCopy } from '@dymploy/checkout';
import { type Revision, UserError } from '@dymploy/core';
import { withWorkingCopy } from '@dymploy/pipeline';
import type { PluginJob, RunContext, Runner } from '@dymploy/runner-contract';

/** A plugin's runner, which does all the work of a job. */
export interface PluggedRunner {
  run: Runner<PluginJob>;
  isolatesForks: boolean;
}

export async function runPlugged(
  { run, isolatesForks }: PluggedRunner,
  { revision, checkout }: { revision: Revision; checkout(): Promise<WorkingCopy> },
  context: RunContext,
): Promise<number> {
  if (revision.pullRequest?.fork && !isolatesForks) {
    throw new UserError("this runner does not declare isolatesForks, so it cannot run a fork's pull request");
  }
  const job: PluginJob = {
    revision,
    withWorkingCopy: (work) => withWorkingCopy(checkout, context.reporter, ({ folder }) => work(folder)),
  };
  const exitCode = await run(job, context);
  if (!Number.isInteger(exitCode)) throw new Error(`the plugin's runner gave ${exitCode}, not an exit code`);
  return exitCode;
}

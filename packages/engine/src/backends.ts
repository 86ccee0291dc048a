import { join } from 'node:path';
import type { Config } from '@dymploy/config';
import { UserError } from '@dymploy/core';
import type { BackendOptions, BuildBackend } from '@dymploy/runner-contract';
import { createDockerBackend } from '@dymploy/runner-docker';
import { createHostBackend } from '@dymploy/runner-host';
import { isRehearsal } from './job-input.ts';
import { instanceOf, type Layout } from './layout.ts';

const BACKENDS: Record<string, (options: BackendOptions) => BuildBackend> = {
  docker: createDockerBackend,
  host: createHostBackend,
};

/** The backend of the configured runner; none for a kind that builds nothing. */
export async function createBackend(
  { runner, queue }: Config,
  layout: Layout,
): Promise<BuildBackend | undefined> {
  if (isRehearsal(runner.kind)) return undefined;
  const create = Object.hasOwn(BACKENDS, runner.kind) && BACKENDS[runner.kind];
  if (!create) {
    throw new UserError(
      `runner.kind: there is no runner ${JSON.stringify(runner.kind)}; use docker, host, clone or dryrun`,
    );
  }
  const stateDir = join(layout.runners, runner.kind);
  return create({ instance: instanceOf(layout), stateDir, stopGrace: queue.stop_grace });
}

/** The engine may be down at start, so no build begins until one reaping has succeeded. */
export function reapingFirst(backend: BuildBackend): BuildBackend {
  let reaped: Promise<void> | undefined;
  const reap = () => {
    reaped ??= backend.reap().catch((error) => {
      reaped = undefined;
      throw error;
    });
    return reaped;
  };
  return {
    reap,
    async check(signal) {
      await backend.check(signal);
      await reap();
    },
    open: (build, reporter, signal) => backend.open(build, reporter, signal),
    prune: () => backend.prune(),
    close: () => backend.close(),
  };
}

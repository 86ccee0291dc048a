import { MIB, shellQuote } from '@dymploy/core';
import { awaitService, type StartedService } from '@dymploy/runner-contract';
import { serviceContainer } from './build-spec.ts';
import { execToEnd } from './exec.ts';
import type { Job } from './job.ts';
import type { Pod } from './pod.ts';
import { exitOf, statusesOf } from './pod-status.ts';

/** Resolves when every service is ready. */
export async function awaitServices({ build, reporter, settings, signal }: Job, pod: Pod): Promise<void> {
  const waiting = {
    reporter,
    signal: AbortSignal.any([signal, pod.signal]),
    readyTimeout: settings.readyTimeout,
  };
  await Promise.all(
    build.services.map((service, index) =>
      awaitService(service, started(pod, serviceContainer(index)), waiting),
    ),
  );
}

function started(pod: Pod, container: string): StartedService {
  return {
    ended: pod.until((state) => exitOf(state, container)),
    async log() {
      const query = { container, tailLines: 200, limitBytes: MIB };
      const printed = await pod.cluster.text({ path: `pods/${pod.name}/log`, query, signal: pod.signal });
      // One that could not start has no log, only the node's word.
      const status = statusesOf(pod.state).find(({ name }) => name === container);
      return printed.trimEnd() || (status?.state?.terminated?.message ?? '');
    },
    probe: (script, signal) =>
      execToEnd(pod, { container, script: `sh -ec ${shellQuote(script)} </dev/null`, signal }).then(
        ({ code, output }) => ({ passed: code === 0, output }),
        (error) => ({ passed: false, output: String(error.message) }),
      ),
  };
}

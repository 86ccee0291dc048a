import { unlessAborted } from '@dymploy/core';
import {
  awaitService,
  type BuildService,
  createTail,
  SERVICE_CAPABILITIES,
  type StartedService,
} from '@dymploy/runner-contract';
import { ignoreStatus } from './engine.ts';
import { execScript } from './exec.ts';
import type { Image } from './images.ts';
import { confined } from './isolation.ts';
import type { Job } from './job.ts';
import type { Network } from './steps.ts';
import { closed, demultiplexer } from './streams.ts';

interface Surroundings {
  network: Network;
  pulled(reference: string): Promise<Image>;
}

/** Resolves when every service is ready. */
export async function startServices(job: Job, surroundings: Surroundings): Promise<void> {
  await Promise.all(job.build.services.map((service) => startService(job, service, surroundings)));
}

async function startService(job: Job, service: BuildService, { network, pulled }: Surroundings) {
  const { containers, reporter } = job;
  const id = await containers.create(`service-${service.name}`, {
    Image: (await pulled(service.image)).id,
    Cmd: service.command,
    Env: Object.entries(service.env).map(([name, value]) => `${name}=${value}`),
    Healthcheck: { Test: ['NONE'] },
    HostConfig: { ...confined(job, service.memory), CapAdd: SERVICE_CAPABILITIES, NetworkMode: network.mode },
  });
  await network.ready;
  const log = createTail();
  const { ended } = await containers.start(id, (_stream, chunk) => log.add(chunk));
  const started: StartedService = {
    ended,
    log: log.text,
    // The engine refuses while the service exits; the exit itself is the better message.
    probe: (script, signal) => probe({ ...job, signal }, id, script).catch(ignoreStatus(404, 409, 500)),
  };
  await awaitService(service, started, {
    reporter,
    signal: job.signal,
    readyTimeout: job.settings.readyTimeout,
  });
}

async function probe(job: Job, id: string, script: string) {
  const { stream, exitCode } = await execScript(job, id, { script });
  const output = createTail();
  stream.on(
    'data',
    demultiplexer((_stream, chunk) => output.add(chunk)),
  );
  await unlessAborted(closed(stream), job.signal).finally(() => stream.destroy());
  return { passed: (await exitCode()) === 0, output: output.text() };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, KIB, SECOND, UserError, unlessAborted, withDeadline } from '@dymploy/core';
import type { BuildService } from '@dymploy/runner-contract';
import type { Running } from './containers.ts';
import { ignoreStatus } from './engine.ts';
import { execScript } from './exec.ts';
import type { Image } from './images.ts';
import { confined } from './isolation.ts';
import type { Job } from './job.ts';
import type { Network } from './steps.ts';
import { closed, demultiplexer } from './streams.ts';
import { memoryNote } from './waiter.ts';

/** What an entrypoint needs to own its data folder and change to the service's user. */
const CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID'];
const LOG_TAIL = 32 * KIB;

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
    HostConfig: { ...confined(job, service.memory), CapAdd: CAPABILITIES, NetworkMode: network.mode },
  });
  await network.ready;
  const log = tail();
  const running = await containers.start(id, log.add);
  const started = performance.now();
  const show = (label: string, text: string) => text && reporter.prefixed(label).log(text);
  const exited = running.ended.then((exit) => {
    return `service ${service.name} ${memoryNote(exit, service.memory) ?? `exited with code ${exit.code}`}`;
  });

  const probe = { output: tail() };
  const problem = await Promise.race([exited, awaitReady(job, running, service, probe)]);
  if (problem) {
    show(service.name, log.text());
    show(`${service.name} ready`, probe.output.text());
    throw new UserError(`${problem}; its log is above`);
  }
  const took = formatDuration(performance.now() - started);
  reporter.log(`service ${service.name} ${service.ready ? `is ready after ${took}` : 'has started'}`);
  exited.then(
    (why) => {
      show(service.name, log.text());
      reporter.log(why);
    },
    () => {},
  );
}

/** Resolves to the problem, if the `ready` script has not passed in time. */
async function awaitReady(
  job: Job,
  { id }: Running,
  { name, ready }: BuildService,
  probe: { output: ReturnType<typeof tail> },
): Promise<string | undefined> {
  if (!ready) return undefined;
  const milliseconds = job.settings.readyTimeout;
  const late = new Error(`service ${name} was not ready within ${formatDuration(milliseconds)}`);

  async function passes(script: string, signal: AbortSignal): Promise<boolean | undefined> {
    const { stream, exitCode } = await execScript({ ...job, signal }, id, { script });
    const output = tail();
    stream.on('data', demultiplexer(output.add));
    await unlessAborted(closed(stream), signal).finally(() => stream.destroy());
    probe.output = output;
    return (await exitCode()) === 0;
  }

  return withDeadline({ milliseconds, expired: () => late, signal: job.signal }, async (signal) => {
    try {
      // The engine refuses while the service exits; the exit itself is the better message.
      for (let pause = 50; !(await passes(ready, signal).catch(ignoreStatus(404, 409, 500))); pause *= 1.5) {
        await sleep(Math.min(pause, SECOND / 2), undefined, { signal });
      }
      return undefined;
    } catch (error) {
      if (signal.reason === late) return late.message;
      throw signal.aborted ? signal.reason : error;
    }
  });
}

function tail() {
  let kept = Buffer.alloc(0);
  return {
    add(_stream: string, chunk: Buffer) {
      kept = Buffer.concat([kept, chunk]).subarray(-LOG_TAIL);
    },
    text: () => kept.toString().trimEnd(),
  };
}

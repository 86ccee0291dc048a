import type { Readable } from 'node:stream';
import { removeContainer } from '../containers.ts';
import { ignoreStatus } from '../engine.ts';
import { MAX_PROCESSES } from '../isolation.ts';
import type { ImageJob } from '../job.ts';
import { messages } from '../streams.ts';

/**
 * The builder has no option for a process limit, so each of its containers gets one as the engine reports its
 * creation. They are known by a host entry, which unlike a label or a line of output no Dockerfile can forge.
 * If a limit cannot be set, the signal that `build` gets fires. No container outlives the call.
 */
export async function withProcessLimit(
  { engine, build: { jobId }, signal: outer }: ImageJob,
  build: (hostEntry: string, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const hostEntry = `dymploy-${jobId}:127.0.0.1`;
  const over = new AbortController();
  const signal = AbortSignal.any([outer, over.signal]);
  const filters = { type: ['container' as const], event: ['create'] };
  const events = (await engine.call(
    (docker) => docker.getEvents({ filters, abortSignal: signal }),
    signal,
  )) as Readable;
  let latest: string | undefined;

  async function limit(id: string): Promise<void> {
    const { HostConfig } = await engine.call((docker) => docker.getContainer(id).inspect(), signal);
    if (!HostConfig.ExtraHosts?.includes(hostEntry)) return;
    latest = id;
    await engine
      .call((docker) => docker.getContainer(id).update({ PidsLimit: MAX_PROCESSES }), signal)
      .catch(async (error) => {
        // A quick instruction may be over already.
        if ((await engine.call((docker) => docker.getContainer(id).inspect(), signal)).State.Running)
          throw error;
      });
  }

  async function watch(): Promise<never> {
    for await (const { Actor } of messages<{ Actor: { ID: string } }>(engine, events, signal)) {
      limit(Actor.ID)
        .catch(ignoreStatus(404))
        .catch((error) => over.abort(error));
    }
    throw engine.wentAway();
  }

  watch().catch((error) => over.abort(error));
  try {
    await build(hostEntry, signal);
  } finally {
    // The engine removes it too, but not before a cancelled build returns.
    if (latest && signal.aborted) await removeContainer(engine, latest).catch(() => {});
    over.abort();
  }
}

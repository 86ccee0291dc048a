import type { BuildBackend } from '@dymploy/runner-contract';
import { Containers } from './containers.ts';
import { Engine, EngineLost } from './engine.ts';
import { orAbort } from './helpers.ts';
import { pruneDisk, removeLeftovers } from './housekeeping.ts';
import { removeImage } from './images.ts';
import { openSession } from './session.ts';
import { BUILT_IMAGE_PREFIX, type DockerOptions, withDefaults } from './settings.ts';

/** Runs each step in a fresh container. Nothing is loaded or connected until the first call. */
export function createDockerBackend(options: DockerOptions): BuildBackend {
  const settings = withDefaults(options);
  const open = new Set<string>();
  const removals = new Set<Promise<unknown>>();
  let engine: Engine | undefined;
  /** Set while containers of an earlier job may exist. */
  let leftovers = false;
  let sweeping = Promise.resolve();

  /** Connects anew after any failure, since the engine may have moved or been upgraded. */
  async function reach(signal?: AbortSignal): Promise<Engine> {
    try {
      await engine?.call((docker) => docker.ping(), signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof EngineLost) throw error;
      engine = undefined;
    }
    engine ??= await Engine.connect(settings, signal);
    return engine;
  }

  /** One at a time, so that no job starts while another's sweep is under way. */
  function sweep(reached: Engine): Promise<void> {
    const next = sweeping.then(async () => {
      if (!leftovers) return;
      leftovers = false;
      await removeLeftovers(reached, settings, open).catch((error) => {
        leftovers = true;
        throw error;
      });
    });
    sweeping = next.catch(() => {});
    return next;
  }

  async function ready(signal: AbortSignal): Promise<Engine> {
    const reached = await reach(signal);
    await orAbort(sweep(reached), signal);
    return reached;
  }

  /** The daemon must run while the engine is down. What could not be done is done before the next job. */
  async function tidy(more?: (reached: Engine) => Promise<void>): Promise<void> {
    leftovers = true;
    try {
      const reached = await reach();
      await sweep(reached);
      await more?.(reached);
    } catch (error) {
      if (!(error instanceof EngineLost)) throw error;
    }
  }

  return {
    check: async (signal) => void (await ready(signal)),
    async open(build, reporter, signal) {
      const reached = await ready(signal);
      const { jobId } = build;
      const containers = new Containers(reached, settings.instance, jobId);
      const giveUp = () => {
        leftovers = true;
        open.delete(jobId);
      };
      const release = (stopped: boolean) => {
        if (!stopped) return giveUp();
        const removal = containers
          .removeAll()
          .then(() => 'dockerfile' in build.image && removeImage(reached, BUILT_IMAGE_PREFIX + jobId))
          .then(() => open.delete(jobId), giveUp)
          .finally(() => removals.delete(removal));
        removals.add(removal);
      };
      const abort = () => containers.end(signal.reason);
      open.add(jobId);
      signal.addEventListener('abort', abort);
      const job = { engine: reached, settings, build, reporter, containers, signal: containers.signal };
      return openSession(job, release).finally(() => signal.removeEventListener('abort', abort));
    },
    reap: () => tidy(),
    prune: () => tidy((reached) => pruneDisk(reached, settings)),
    async close() {
      await Promise.all(removals);
      // Requests that a frozen engine never answered would keep the process alive.
      if (open.size === 0) engine?.disconnect();
    },
  };
}

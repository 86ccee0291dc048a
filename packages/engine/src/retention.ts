import { pruneArtifacts } from '@dymploy/artifact';
import { HOUR, MIB, messageOf } from '@dymploy/core';
import type { Parts } from './parts.ts';

/** Cleans up now and every hour. Returns the way to stop, which waits for the clean-up under way. */
export function startRetention(parts: Parts): () => Promise<void> {
  let stopped = false;
  let running: Promise<void> | undefined;

  async function cleanUp(): Promise<void> {
    for (const [what, prune] of Object.entries(cleanUps(parts))) {
      if (stopped) break;
      await prune()?.catch((error) =>
        parts.logger.warn({ what, error: messageOf(error) }, 'clean-up failed'),
      );
    }
    running = undefined;
  }

  const begin = () => {
    running ??= cleanUp();
  };
  const timer = setInterval(begin, HOUR).unref();
  begin();
  return async () => {
    stopped = true;
    clearInterval(timer);
    await running;
  };
}

function cleanUps({
  workshop,
  queue,
  intake,
  outbox,
  pinned,
}: Parts): Record<string, () => Promise<unknown> | undefined> {
  const { rollouts, layout } = workshop;
  const { config } = workshop.wiring();
  const spared = async () => {
    const needed = queue
      .active()
      .flatMap(({ job, input: { work } }) => [
        job.id,
        job.retry_of ?? job.id,
        work.type === 'deploy' ? work.task.source : job.id,
      ]);
    return new Set([
      ...needed,
      ...(await rollouts.sparedJobs()),
      ...[...pinned].flatMap((jobs) => [...jobs]),
    ]);
  };
  return {
    jobs: async () => queue.prune(await spared()),
    artifacts: async () => pruneArtifacts(layout.artifacts, config.artifact_keep_days, await spared()),
    'working copies': () => workshop.copies.prune(config.repo_keep_days),
    caches: () =>
      workshop.caches.prune({ keepDays: config.cache_keep_days, maxBytes: config.cache_max_mb * MIB }),
    images: () => workshop.backend?.prune(),
    deliveries: () => intake.prune(),
    steps: () => workshop.history.prune(),
    events: () => outbox.prune(),
  };
}

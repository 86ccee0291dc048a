import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, MINUTE, messageOf, removeTree, SECOND, UserError, withDeadline } from '@dymploy/core';
import { ACCOUNTS_FOLDER } from './accounts.ts';
import { trimLayerImages } from './classic/layers.ts';
import { removeContainer } from './containers.ts';
import { isShortOfRoom } from './disk.ts';
import { type Engine, EngineLost } from './engine.ts';
import { inspectImage, PULLS_FOLDER, type PullRecord, removeImage } from './images.ts';
import { readRecord, unusedFor } from './records.ts';
import { BUILT_IMAGE_PREFIX, INSTANCE_LABEL, JOB_LABEL, type Settings } from './settings.ts';

export const DOCKERFILES_FOLDER = 'dockerfiles';
const KEEP_UNUSED = 30 * DAY;
const EMPTYING_ATTEMPTS = 3;
const PRUNE_LIMIT = 10 * MINUTE;

/** Removes the containers and built images of this instance's jobs that are not open. Rejects if one still runs. */
export async function removeLeftovers(
  engine: Engine,
  { instance }: Settings,
  open: Set<string>,
): Promise<void> {
  const filters = { label: [`${INSTANCE_LABEL}=${instance}`] };
  const containers = await engine.call((docker) => docker.listContainers({ all: true, filters }));
  // A container that someone made from a built image has the image's label, but no job.
  const left = containers.filter(({ Labels: { [JOB_LABEL]: job } }) => job && !open.has(job));
  await Promise.all(
    left.map(({ Id, Names, State }) =>
      removeContainer(engine, Id).catch((error) => {
        if (error instanceof EngineLost) throw error;
        if (State !== 'running' && State !== 'paused') return;
        const name = Names[0]?.slice(1);
        throw new UserError(
          `${name} of an earlier job still runs (${messageOf(error)}): restart the Docker engine`,
        );
      }),
    ),
  );
  for (const { RepoTags } of await engine.call((docker) => docker.listImages({ filters }))) {
    const jobOf = (tag: string) => new RegExp(`(?:^|:)${BUILT_IMAGE_PREFIX}([^:]+)`).exec(tag)?.[1];
    for (const tag of RepoTags ?? []) {
      const job = jobOf(tag);
      if (job && !open.has(job)) await removeImage(engine, tag);
    }
  }
}

/** Removes the pulled images that a newer one replaced or that no job uses any more, and trims the layer cache. */
export async function pruneDisk(engine: Engine, settings: Settings): Promise<void> {
  const { stateDir, layerCacheBytes } = settings;
  await trimLayerImages(engine, settings, layerCacheBytes);
  const pulls = join(stateDir, PULLS_FOLDER);
  // A job that began before its tag moved may still need the old image, but none lasts a day.
  for await (const path of unusedFor(Number.NEGATIVE_INFINITY, pulls)) {
    for (const { id, at } of (await readRecord<PullRecord>(path))?.replaced ?? []) {
      if (Date.now() - at > DAY && (await inspectImage(engine, id))?.RepoTags?.length === 0)
        await removeImage(engine, id);
    }
  }
  for await (const path of unusedFor(KEEP_UNUSED, pulls)) {
    const record = await readRecord<PullRecord>(path);
    const ours = record?.ours && (await inspectImage(engine, record.reference))?.Id === record.id;
    if (!ours || (await removeImage(engine, record.reference))) await removeTree(path);
  }
  await trimLayerCache(engine, settings, layerCacheBytes);
  for (const folder of [ACCOUNTS_FOLDER, DOCKERFILES_FOLDER]) {
    for await (const path of unusedFor(KEEP_UNUSED, join(stateDir, folder))) await removeTree(path);
  }
}

/** Resolves to whether the engine's disk was short of room. */
export async function emptyLayersIfShort(engine: Engine, settings: Settings): Promise<boolean> {
  let attempts = 0;
  while (attempts < EMPTYING_ATTEMPTS && (await isShortOfRoom(engine, settings.minFreeBytes))) {
    // BuildKit holds on to a cancelled build's files for a moment.
    await sleep(attempts++ * SECOND);
    await Promise.all([trimLayerCache(engine, settings, 0), trimLayerImages(engine, settings, 0)]);
  }
  return attempts > 0;
}

/** BuildKit drops what was used longest ago, and nothing that a running build needs. */
async function trimLayerCache(engine: Engine, { stateDir }: Settings, keepBytes: number): Promise<void> {
  // Until this daemon has used BuildKit, the cache is all other programs'.
  if (!existsSync(join(stateDir, DOCKERFILES_FOLDER))) return;
  const query = { all: '1', 'keep-storage': String(keepBytes), 'reserved-space': String(keepBytes) };
  const expired = () => new EngineLost(engine.url, 'did not finish trimming its build cache');
  await withDeadline({ milliseconds: PRUNE_LIMIT, expired }, async (signal) => {
    await (await engine.stream({ path: '/build/prune', query }, signal)).toArray();
  });
}

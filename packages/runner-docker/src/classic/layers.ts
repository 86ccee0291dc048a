// The classic builder's cache is ordinary images, which carry a label and have no name but this one.
import { DAY, SECOND } from '@dymploy/core';
import { type Engine, ignoreStatus } from '../engine.ts';
import { removeImage } from '../images.ts';
import type { Settings } from '../settings.ts';

export const LAYERS_LABEL = 'dymploy.layers';
export const LAYERS_IMAGE = 'dymploy-layers';
const LONGEST_KEPT = 30 * DAY;

const building = new WeakMap<Settings, number>();

/** The engine would let a layer be removed between two instructions that need it. */
export async function keepingLayers(settings: Settings, build: () => Promise<void>): Promise<void> {
  const count = (change: number) => building.set(settings, (building.get(settings) ?? 0) + change);
  count(1);
  await build().finally(() => count(-1));
}

/** Keeps this daemon's newest layers, up to `keepBytes`. Base images do not count. */
export async function trimLayerImages(engine: Engine, settings: Settings, keepBytes: number): Promise<void> {
  // containerd's image store keeps a removed image's parent, which only then is listed.
  while (await trimListed(engine, settings, keepBytes));
}

/** Resolves to whether it removed an image. */
async function trimListed(engine: Engine, settings: Settings, keepBytes: number): Promise<boolean> {
  const filters = { label: [`${LAYERS_LABEL}=${settings.instance}`] };
  const images = await engine.call((docker) => docker.listImages({ filters }));
  const counted = new Set<string>();
  let bytes = 0;
  let removed = false;
  for (const { Id, RepoTags, Created } of images.sort((a, b) => b.Created - a.Created)) {
    const history: { Id: string; CreatedBy: string; Size: number }[] =
      (await engine.call((docker) => docker.getImage(Id).history()).catch(ignoreStatus(404))) ?? [];
    const own = history.slice(
      0,
      history.findLastIndex(({ CreatedBy }) => CreatedBy.includes(LAYERS_LABEL)),
    );
    for (const layer of own) if (!counted.has(layer.Id)) bytes += layer.Size;
    for (const layer of own) if (layer.Id !== '<missing>') counted.add(layer.Id);
    if (bytes < keepBytes && Date.now() - Created * SECOND < LONGEST_KEPT) continue;
    const names = (RepoTags ?? []).filter((name) => name !== '<none>:<none>');
    if (building.get(settings) || !names.every((name) => name.startsWith(`${LAYERS_IMAGE}:`))) continue;
    if (await removeImage(engine, Id)) removed = true;
  }
  return removed;
}

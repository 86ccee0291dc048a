// The usual file systems have no quota for a folder, and what a build writes lies in many places, some of them
// deleted and still open. So the disks' own counts are watched.
import { statfs } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { ahead, formatBytes } from '@dymploy/core';
import { DiskFilling } from '@dymploy/runner-contract';
import type { Engine } from './engine.ts';
import type { Job } from './job.ts';

const INTERVAL = 100;
const MIN_FREE_FILES = 20_000;

/**
 * Ends the job when a disk runs short and has lost half of the room that it had at the start, so that a small
 * build still runs on a nearly full disk. Resolves to a function that looks at once.
 */
export async function watchDisks({ engine, build, settings, containers, signal }: Job) {
  const folders = [build.workspace, ...build.caches.map(({ folder }) => folder), engineFolder(engine)];
  const measure = () => Promise.all(folders.map(roomAt));
  const before = await measure();

  async function look(): Promise<void> {
    for (const [index, now] of (await measure()).entries()) {
      const start = before[index];
      if (!now || !start) continue;
      const left =
        (now.bytes < Math.min(settings.minFreeBytes, start.bytes / 2) && formatBytes(now.bytes)) ||
        (now.files < Math.min(MIN_FREE_FILES, start.files / 2) && `room for ${now.files} files`);
      if (left) containers.end(new DiskFilling(folders[index] as string, left));
    }
    signal.throwIfAborted();
  }

  async function watch(): Promise<never> {
    for (;;) await sleep(INTERVAL, undefined, { signal }).then(look);
  }

  ahead(watch());
  return look;
}

export async function isShortOfRoom(engine: Engine, minFreeBytes: number): Promise<boolean> {
  const room = await roomAt(engineFolder(engine));
  return !!room && room.bytes < minFreeBytes;
}

/** The disk of an engine in a virtual machine, or on another one, cannot be seen from here. */
function engineFolder({ url, info }: Engine): string | undefined {
  return url.startsWith('unix:') ? info.DockerRootDir : undefined;
}

async function roomAt(folder: string | undefined) {
  const stats = folder && (await statfs(folder).catch(() => undefined));
  return stats ? { bytes: stats.bavail * stats.bsize, files: stats.ffree } : undefined;
}

import { chmod, mkdir, readdir, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { hasErrorCode, ignoreMissing, MIB, sha256Of, unlessAborted } from '@dymploy/core';
import type { MountSettings } from 'dockerode';
import { ignoreStatus } from './engine.ts';
import { stepUser } from './isolation.ts';
import type { Job } from './job.ts';

export const ACCOUNTS_FOLDER = 'accounts';

/** Mounts that add the step's user and group to an image's own lists, where those lack them. */
export async function accountMounts(job: Job, imageId: string): Promise<MountSettings[]> {
  const { uid, gid } = stepUser(job.engine);
  const folder = join(job.settings.stateDir, ACCOUNTS_FOLDER, sha256Of(`${imageId} ${uid}:${gid}`));
  if (!(await readdir(folder).catch(ignoreMissing))) await writeAccounts(job, imageId, folder);
  await utimes(folder, new Date(), new Date());
  return (await readdir(folder)).map((file) => ({
    Type: 'bind',
    Source: join(folder, file),
    Target: `/etc/${file}`,
    ReadOnly: true,
  }));
}

async function writeAccounts(job: Job, imageId: string, folder: string): Promise<void> {
  const { uid, gid } = stepUser(job.engine);
  const name = (id: number) => (id === 0 ? 'root' : 'dymploy');
  const lists = [
    { file: 'passwd', id: uid, entry: `${name(uid)}:x:${uid}:${gid}::/tmp:/bin/sh` },
    { file: 'group', id: gid, entry: `${name(gid)}:x:${gid}:` },
  ];
  const container = await job.containers.create(`accounts-${sha256Of(imageId).slice(0, 8)}`, {
    Image: imageId,
    Entrypoint: ['sh'],
    HostConfig: { NetworkMode: 'none' },
  });
  const draft = `${folder}.${job.build.jobId}`;
  await mkdir(draft, { recursive: true, mode: 0o700 });
  for (const { file, id, entry } of lists) {
    const lines = (await readFromContainer(job, container, `/etc/${file}`)).split('\n').filter(Boolean);
    if (lines.some((line) => line.split(':')[2] === String(id))) continue;
    await writeFile(join(draft, file), `${[...lines, entry].join('\n')}\n`, { flush: true });
    await chmod(join(draft, file), 0o644);
  }
  void job.containers.remove(container);
  await rename(draft, folder).catch(async (error) => {
    // Another job wrote the same meanwhile.
    if (!hasErrorCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
    await rm(draft, { recursive: true });
  });
}

/** Empty unless the path is a small regular file. */
async function readFromContainer({ engine, signal }: Job, id: string, path: string): Promise<string> {
  const { extract } = (await import('tar-stream')).default;
  const archive = (await engine
    .call((docker) => docker.getContainer(id).getArchive({ path }), signal)
    .catch(ignoreStatus(404))) as Readable | undefined;
  if (!archive) return '';
  const firstEntry = new Promise<string>((resolve, reject) => {
    const entries = extract().on('error', reject);
    entries.once('finish', () => resolve(''));
    entries.once('entry', ({ type, size = 0 }, content) =>
      resolve(type === 'file' && size <= MIB ? text(content) : ''),
    );
    archive.on('error', () => reject(engine.wentAway())).pipe(entries);
  });
  return unlessAborted(firstEntry, signal).finally(() => archive.destroy());
}

import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { constants, copyFile, link, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY, hasErrorCode, ignoreMissing, MIB, removeTree, subfolders, syncFolder } from '@dymploy/core';
import { type Artifact, damaged, gone, makeArtifactFolder, readRecord, writeRecord } from './record.ts';

/** The artifact in a job's folder, once its size and SHA-256 agree with its record. */
export async function openArtifact(folder: string): Promise<Artifact> {
  const record = await readRecord(folder);
  const path = join(folder, record.file);
  const stats = await stat(path).catch(ignoreMissing);
  if (!stats) throw gone(folder);
  if (stats.size !== record.size)
    throw damaged(folder, `its size is ${stats.size} bytes, not ${record.size}`);
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: MIB })) hash.update(chunk);
  if (hash.digest('hex') !== record.sha256) throw damaged(folder, 'its SHA-256 is not the recorded one');
  return { path, record };
}

/** Gives another job its own artifact, which outlives the first job's. */
export async function copyArtifact(artifact: Artifact, folder: string, jobId: string): Promise<Artifact> {
  const path = join(folder, artifact.record.file);
  await makeArtifactFolder(folder);
  if (path !== artifact.path) {
    await rm(path, { force: true });
    await link(artifact.path, path).catch(async (error) => {
      if (hasErrorCode(error, 'ENOENT')) throw gone(join(artifact.path, '..'));
      await copyFile(artifact.path, path, constants.COPYFILE_FICLONE);
      await syncFolder(path);
    });
  }
  return writeRecord(folder, { ...artifact.record, job: jobId });
}

/** Removes the folders of jobs not in `spared` that are older than `keepDays`; 0 keeps all. Returns how many. */
export async function pruneArtifacts(
  artifactsDir: string,
  keepDays: number,
  spared: ReadonlySet<string>,
): Promise<number> {
  if (keepDays === 0) return 0;
  let removed = 0;
  for (const jobId of await subfolders(artifactsDir)) {
    const folder = join(artifactsDir, jobId);
    const stats = await stat(folder).catch(ignoreMissing);
    if (!stats || spared.has(jobId) || Date.now() - stats.mtimeMs <= keepDays * DAY) continue;
    await removeTree(folder);
    removed++;
  }
  return removed;
}

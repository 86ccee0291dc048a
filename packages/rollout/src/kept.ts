// What a job's artifact folder keeps beside the archive, so that it can be deployed again with no checkout.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Artifact, openArtifact } from '@dymploy/artifact';
import {
  hasErrorCode,
  messageOf,
  type Revision,
  repositoryKey,
  UserError,
  writeFileAtomic,
} from '@dymploy/core';
import { planFor, type Version } from '@dymploy/deploy';
import { type DeployPlan, parseManifest } from '@dymploy/manifest';
import type { Build, Run } from './history.ts';
import type { Services } from './services.ts';

const PLAN_FILE = 'deploy-plan.yaml';
const BUILD_FILE = 'deploy-run.json';

export interface Kept {
  artifact: Artifact;
  manifestText: string;
  plan: DeployPlan;
  build: Build;
}

export function folderOf({ artifactsDir }: Services, jobId: string): string {
  return join(artifactsDir, jobId);
}

export async function savePlan(folder: string, { manifestText, build }: Kept): Promise<void> {
  await Promise.all([
    writeFileAtomic(join(folder, PLAN_FILE), manifestText),
    writeFileAtomic(join(folder, BUILD_FILE), `${JSON.stringify(build, null, 2)}\n`),
  ]);
}

/** Verifies the archive, and that it was built from this revision. */
export function openKept(services: Services, jobId: string, revision: Revision): Promise<Kept> {
  return reading(services, jobId, async (folder) => {
    const plan = await readPlan(folder);
    const artifact = await openArtifact(folder);
    const { record } = artifact;
    if (repositoryKey(record) !== repositoryKey(revision) || record.commit !== revision.commit) {
      throw new Error('it was built from another repository or commit');
    }
    return { artifact, ...plan, build: JSON.parse(await readFile(join(folder, BUILD_FILE), 'utf8')) };
  });
}

/** Leaves the archive unread: a machine checks it when it is uploaded, and a kept release does not need it. */
export function keptVersion(services: Services, run: Run, target: string): Promise<Version> {
  return reading(services, run.holder.job, async (folder) =>
    versionOf(services, run, planFor((await readPlan(folder)).plan, target)),
  );
}

export function versionOf(services: Services, run: Run, plan: Version['plan']): Version {
  const path = join(folderOf(services, run.holder.job), run.archive.file);
  return { revision: run.revision, plan, release: run.release, archive: { path, record: run.archive } };
}

async function readPlan(folder: string): Promise<{ manifestText: string; plan: DeployPlan }> {
  const manifestText = await readFile(join(folder, PLAN_FILE), 'utf8');
  const plan = parseManifest(manifestText, PLAN_FILE).deploy;
  if (!plan) throw new Error(`${PLAN_FILE} has no deploy section`);
  return { manifestText, plan };
}

async function reading<Result>(services: Services, jobId: string, read: (folder: string) => Promise<Result>) {
  try {
    return await read(folderOf(services, jobId));
  } catch (cause) {
    const why = hasErrorCode(cause, 'ENOENT') ? 'is no longer kept' : `cannot be used: ${messageOf(cause)}`;
    const message = `the artifact of job ${jobId} ${why}. To build it again, use dymploy queue`;
    throw new UserError(message, 'unprocessable', { cause });
  }
}

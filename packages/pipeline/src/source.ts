import type { WorkingCopy } from '@dymploy/checkout';
import { emptyFolder, UserError } from '@dymploy/core';
import { readManifest } from '@dymploy/manifest';
import { EXIT, JobFailure, type Reporter } from '@dymploy/runner-contract';

/** Times the checkout, and holds the working copy for as long as `work` needs it. */
export async function withWorkingCopy<Result>(
  checkout: () => Promise<WorkingCopy>,
  reporter: Reporter,
  work: (copy: WorkingCopy) => Promise<Result>,
): Promise<Result> {
  const copy = await reporter.step({ name: 'checkout', phase: 'checkout' }, checkout);
  try {
    return await work(copy);
  } finally {
    await copy.release();
  }
}

/** The next checkout writes the files again from `.git`. */
export function emptyWorkingCopy({ folder }: WorkingCopy): Promise<void> {
  return emptyFolder(folder, '.git');
}

export function manifestOf(copy: WorkingCopy): ReturnType<typeof readManifest> {
  try {
    return readManifest(copy.folder);
  } catch (error) {
    throw error instanceof UserError ? new JobFailure(EXIT.manifest, error.message) : error;
  }
}

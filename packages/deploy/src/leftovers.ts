// What a crash or a lost connection leaves on a target, and its removal.
import type { Repository } from '@dymploy/core';
import type { RunContext } from '@dymploy/runner-contract';
import type { Bucket, OpenUpload } from './bucket/bucket.ts';
import { withSession } from './bucket/session.ts';
import type { Machine } from './machine.ts';
import { Session } from './session.ts';
import { createUploads, ownerOf } from './uploads.ts';

/** Logs in only to end a repository's old commands and remove its uploads. */
export async function sweepMachine(
  { machine, repository, target }: { machine: Machine; repository: Repository; target: string },
  { job, reporter, signal }: RunContext,
): Promise<void> {
  const owner = ownerOf(repository, target);
  const session = await Session.open(machine, owner, { job, reporter, signal });
  try {
    const uploads = createUploads(session, { uploadDir: machine.uploadDir, jobId: job.id, owner }, reporter);
    await session.script(`${uploads.removalScript}\n${session.endTurnScript}`, signal);
  } finally {
    session.close();
  }
}

export function sweepBucket(bucket: Bucket, uploads: OpenUpload[], signal: AbortSignal): Promise<void> {
  return withSession({ bucket }, signal, async (session) => {
    for (const upload of uploads) {
      signal.throwIfAborted();
      await session.drop(upload);
    }
  });
}

import { join } from 'node:path';
import { type Artifact, PackError, packArtifact } from '@dymploy/artifact';
import type { WorkingCopy } from '@dymploy/checkout';
import type { Revision } from '@dymploy/core';
import type { Manifest } from '@dymploy/manifest';
import { EXIT, JobFailure, type RunContext } from '@dymploy/runner-contract';

interface PackRequest {
  section: NonNullable<Manifest['artifact']>;
  copy: WorkingCopy;
  revision: Revision;
  artifactsDir: string;
}

export function pack(request: PackRequest, { job, reporter, signal }: RunContext): Promise<Artifact> {
  const { section, copy, revision, artifactsDir } = request;
  return reporter.step({ name: 'pack', phase: 'pack' }, () =>
    packArtifact({
      ...section,
      root: copy.folder,
      unfetched: copy.unfetched,
      folder: join(artifactsDir, job.id),
      revision,
      jobId: job.id,
      mtime: copy.commitTime,
      log: reporter.log,
      onProgress: (done) => reporter.progress({ label: 'packing', done }),
      signal,
    }).catch((error) => {
      throw error instanceof PackError ? new JobFailure(EXIT.packing, error.message) : error;
    }),
  );
}

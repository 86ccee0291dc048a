import type { Artifact } from '@dymploy/artifact';
import { counted, formatBytes, MIB } from '@dymploy/core';
import type { Reporter } from '@dymploy/runner-contract';
import type { Bucket, OpenUpload } from './bucket.ts';
import { contentsOf, type FileContent, surveyFiles } from './files.ts';
import { inParallel } from './in-parallel.ts';
import { isPage, keyPrefix, printable } from './keys.ts';
import { type BucketOwner, keysToWrite } from './owner.ts';
import { PARALLEL_REQUESTS, withSession } from './session.ts';

export interface Publication {
  bucket: Bucket;
  artifact: Artifact;
  /** Without one, objects get no mark, and any may be replaced. */
  owner?: BucketOwner;
  path: string | undefined;
  reporter: Reporter;
  signal: AbortSignal;
  /** Called before each write, so that a failure can say whether the bucket was touched. */
  onWrite?(): void;
  /** Stores what is needed to drop an upload in parts after a crash. */
  onOpen?(upload: OpenUpload): Promise<unknown>;
}

const BYTES_IN_FLIGHT = 24 * MIB;

/** A streamed file fills the room, as the archive cannot move on until it is read. */
const ROOM = {
  count: PARALLEL_REQUESTS,
  weight: {
    of: ({ content }: FileContent) => (content instanceof Uint8Array ? content.length : BYTES_IN_FLIGHT),
    limit: BYTES_IN_FLIGHT,
  },
};

/** Puts the artifact's changed files, and its pages only once all the rest are stored. Removes nothing. */
export function publishToBucket(publication: Publication): Promise<void> {
  const { artifact, path, reporter, signal } = publication;
  return withSession(publication, signal, async (session, fail) => {
    const compare = session.lookUnder(keyPrefix(path));
    const files = await surveyFiles(publication);
    const comparison = await compare(files).catch(fail('cannot read the bucket'));
    const changedKeys = await keysToWrite(comparison, publication);
    const changed = files.filter(({ key }) => changedKeys.has(key));
    const unchanged = files.filter(({ key }) => !changedKeys.has(key));
    reporter.log(unchanged.map(({ key }) => `unchanged ${printable(key)}\n`).join(''));

    const total = changed.reduce((sum, { size }) => sum + size, 0);
    let done = 0;
    for (const pages of [false, true]) {
      const wave = changed.filter(({ key }) => isPage(key) === pages);
      await inParallel(contentsOf(artifact.path, wave, signal), ROOM, async ({ file, content }) => {
        publication.onWrite?.();
        await session.put(file, content, publication.onOpen).catch(fail(`cannot put ${printable(file.key)}`));
        reporter.log(`put ${printable(file.key)} (${formatBytes(file.size)})`);
        done += file.size;
        reporter.progress({ label: 'upload', done, total });
      });
    }
    reporter.log(`${counted(changed.length, 'file')} put, ${unchanged.length} unchanged`);
  });
}

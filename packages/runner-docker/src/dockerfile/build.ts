import { randomUUID } from 'node:crypto';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { formatBytes, messageOf, sha256Of, UserError, unlessAborted } from '@dymploy/core';
import type { DockerfileImage, Output, Reporter } from '@dymploy/runner-contract';
import { buildClassic } from '../classic/build.ts';
import { NeedsBuildKit } from '../classic/instructions.ts';
import { trimLayerImages } from '../classic/layers.ts';
import { EngineLost } from '../engine.ts';
import { DOCKERFILES_FOLDER, trimLayerCache } from '../housekeeping.ts';
import { type Image, inspectImage } from '../images.ts';
import type { ImageJob } from '../job.ts';
import { records } from '../records.ts';
import { BUILT_IMAGE_PREFIX, INSTANCE_LABEL } from '../settings.ts';
import { ensureBases, INSTRUCTION } from './bases.ts';
import { solve } from './solve.ts';
import { readSource, type Source } from './source.ts';
import type { Status } from './wire.ts';

/** Builds the job's image. The caller removes the tag; the layers stay cached. */
export async function buildImage(
  job: ImageJob,
  image: DockerfileImage,
  tag = BUILT_IMAGE_PREFIX + job.build.jobId,
): Promise<Image> {
  const source = await readSource(job.build, image);
  job.reporter.log(`building the image from ${image.dockerfile}`);
  await makeRoom(job);
  try {
    // Nothing of the job, so that an unchanged Dockerfile gives the same image id.
    const options = { t: tag, labels: JSON.stringify({ [INSTANCE_LABEL]: job.settings.instance }) };
    await buildClassic(job, source, options).catch(async (error) => {
      if (!(error instanceof NeedsBuildKit)) throw error;
      const need = `${error.message} needs BuildKit, which cannot limit memory, CPU or processes`;
      if (job.build.untrusted) throw new UserError(`${need}, so it is not used for a fork's pull request`);
      job.reporter.log(need);
      await ensureBases(job, source);
      await logProgress(
        solve(job, source, { ...options, ...(await buildOptions(job, source)) }),
        job.reporter,
      );
    });
  } catch (error) {
    job.signal.throwIfAborted();
    if (error instanceof EngineLost) throw error;
    throw new UserError(`cannot build ${image.dockerfile}: ${messageOf(error)}`);
  }
  const built = await inspectImage(job.engine, tag, job.signal);
  if (!built) throw job.engine.wentAway();
  job.reporter.log(`built image ${built.Id}`);
  return { id: built.Id, name: `built from ${image.dockerfile}` };
}

async function buildOptions(job: ImageJob, source: Source): Promise<Record<string, string>> {
  const namespace = await cacheNamespace(job);
  const args = {
    ...source.args,
    BUILDKIT_CACHE_MOUNT_NS: namespace,
    // Part of each layer's cache key: what one scope made from its cache mounts must not be another's cache hit.
    ...(/type=["']?cache/i.test(source.text) && {
      BUILDKIT_SANDBOX_HOSTNAME: sha256Of(namespace).slice(0, 16),
    }),
  };
  return {
    buildargs: JSON.stringify(args),
    networkmode: job.build.network,
  };
}

/** Random, so that a Dockerfile with a front end of its own cannot name the cache mounts of another scope. */
async function cacheNamespace({ settings, build }: ImageJob): Promise<string> {
  const namespaces = records<string>(join(settings.stateDir, DOCKERFILES_FOLDER));
  const key = JSON.stringify({ scope: build.cacheScope });
  const known = await namespaces.get(key);
  if (known) return known;
  const fresh = randomUUID();
  await namespaces.set(key, fresh);
  return fresh;
}

/** The disk of an engine in a virtual machine, or on another one, cannot be seen from here. */
async function makeRoom({ engine, settings, reporter, signal }: ImageJob): Promise<void> {
  const { minFreeBytes } = settings;
  const folder = engine.info.DockerRootDir;
  const isShort = () =>
    statfs(folder).then(
      ({ bavail, bsize }) => bavail * bsize < minFreeBytes,
      () => false,
    );
  if (!engine.url.startsWith('unix:') || !(await isShort())) return;
  const shortage = `${folder} has less than ${formatBytes(minFreeBytes)} free`;
  reporter.log(`${shortage}, so the layer cache is emptied`);
  await unlessAborted(Promise.all([trimLayerCache(engine, 0), trimLayerImages(engine, settings, 0)]), signal);
  if (await isShort()) throw new UserError(`${shortage}: make room there to build images`, 'unavailable');
}

async function logProgress(progress: AsyncIterable<Status>, reporter: Reporter): Promise<void> {
  const announced = new Set<string>();
  const outputs = new Map<string, Output>();
  try {
    for await (const { vertexes, logs } of progress) {
      for (const { digest, name, cached, started } of vertexes) {
        if (!started || announced.has(digest) || !INSTRUCTION.test(name)) continue;
        announced.add(digest);
        reporter.log(cached ? `${name} (cached)` : name);
      }
      for (const { vertex, stream, data } of logs) {
        const output = outputs.get(vertex + stream) ?? reporter.output(stream === 2 ? 'stderr' : 'stdout');
        outputs.set(vertex + stream, output);
        output.write(data);
      }
    }
  } finally {
    for (const output of outputs.values()) output.end();
  }
}

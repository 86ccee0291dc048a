import { createHash, randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { lstat, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ArtifactDownload } from '@dymploy/client';
import { ignoreMissing, MIB, messageOf, UserError } from '@dymploy/core';
import { showProgress } from './terminal/progress.ts';

/** Resolves to where the archive is. The file appears only once it is whole and verified. */
export async function saveArtifact(
  download: ArtifactDownload,
  { output, signal }: { output?: string; signal: AbortSignal },
): Promise<string> {
  const { path, replace } = await destination(output, basename(download.fileName ?? 'artifact.tar.gz'));
  const temporary = join(dirname(path), `.dymploy-${randomBytes(6).toString('hex')}.part`);
  try {
    await receive(download, temporary, signal);
    // Claims the name, in case a file took it during the download.
    if (!replace) await writeFile(path, '', { flag: 'wx' });
    await rename(temporary, path);
    return path;
  } catch (error) {
    await rm(temporary, { force: true });
    throw new UserError(`${path} was not saved: ${messageOf(error)}`);
  }
}

async function destination(output: string | undefined, name: string) {
  if (output) {
    const existing = await stat(output).catch(ignoreMissing);
    if (existing?.isFile()) return { path: await realpath(output), replace: true };
    if (!existing && output !== '-' && !output.endsWith('/')) return { path: output, replace: true };
    if (!existing?.isDirectory())
      throw new UserError(`-o ${output} is neither a file nor an existing folder`);
  }
  const path = join(output ?? '.', name);
  if (await lstat(path).catch(ignoreMissing)) {
    throw new UserError(`${path} already exists; to replace it, name it with -o`, 'conflict');
  }
  return { path, replace: false };
}

async function receive({ content, bytes, sha256 }: ArtifactDownload, path: string, signal: AbortSignal) {
  const hash = createHash('sha256');
  let done = 0;
  async function* measure(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) {
      hash.update(chunk);
      done += chunk.length;
      showProgress({ label: 'downloading', done, total: bytes });
      yield chunk;
    }
  }
  const file = createWriteStream(path, { flags: 'wx', flush: true, highWaterMark: MIB });
  await pipeline(content, measure, file, { signal });
  const actual = hash.digest('hex');
  if (actual !== sha256)
    throw new Error(`its SHA-256 is ${actual}, but the daemon recorded ${sha256 || 'none'}`);
}

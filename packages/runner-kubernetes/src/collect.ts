import { PassThrough } from 'node:stream';
import { createTail, EXIT, JobFailure } from '@dymploy/runner-contract';
import { FILES, FILES_WORK } from './build-spec.ts';
import { exec } from './exec.ts';
import type { Pod } from './pod.ts';
import { clearSelected, packingScript } from './selection.ts';
import { unpack } from './unpack.ts';

/** Makes the workspace hold, at these paths, what the pod's copy holds. */
export async function collect(
  pod: Pod,
  workspace: string,
  paths: string[],
  signal: AbortSignal,
): Promise<void> {
  await clearSelected(workspace, paths);
  const said = createTail();
  const archive = new PassThrough();
  const cut = new AbortController();
  let flow: { pause(): void; resume(): void } | undefined;
  const packing = await exec(pod, {
    container: FILES,
    script: packingScript(FILES_WORK, paths),
    stdout: (chunk) => archive.write(chunk) || flow?.pause(),
    stderr: said.add,
    signal: AbortSignal.any([signal, cut.signal]),
  });
  flow = packing;
  archive.on('drain', packing.resume);
  const packed = packing.ended.then((code) => {
    if (code !== 0)
      throw new JobFailure(EXIT.packing, `cannot read the artifact's files in the pod: ${said.text()}`);
    archive.end();
  });
  const unpacked = unpack(archive, workspace);
  try {
    await Promise.all([packed, unpacked]);
  } finally {
    cut.abort();
    archive.destroy();
    // Nothing may write to the workspace afterwards.
    await unpacked.catch(() => {});
  }
}

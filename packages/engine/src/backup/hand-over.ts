import { stat } from 'node:fs/promises';
import { runProgram } from '@dymploy/core';

/** What root makes under `data_dir` goes to the owner of `model`, or the daemon's user could not open it. */
export async function handOver(path: string, model: string): Promise<void> {
  const { uid, gid } = await stat(model);
  if (process.getuid?.() === 0 && uid !== 0) await runProgram('chown', ['-RPh', `${uid}:${gid}`, path]);
}

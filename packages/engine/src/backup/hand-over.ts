import { stat } from 'node:fs/promises';
import { runProgram } from '@dymploy/core';

/** What root makes under `data_dir` goes to that folder's owner, or the daemon's user could not open it. */
export async function handOver(path: string, dataDir: string): Promise<void> {
  const { uid, gid } = await stat(dataDir);
  if (process.getuid?.() === 0 && uid !== 0) await runProgram('chown', ['-RPh', `${uid}:${gid}`, path]);
}

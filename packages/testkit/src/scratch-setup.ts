import { chmodSync, mkdtempSync } from 'node:fs';
import { removeTree } from '@dymploy/core';

/** Gives the test run one folder. It is in /tmp because a socket's path must be short. */
export default function setup(): () => Promise<void> {
  const folder = mkdtempSync('/tmp/dymploy-');
  // Services that run as another user keep their files in it too.
  chmodSync(folder, 0o755);
  process.env.DYMPLOY_SCRATCH = folder;
  return () => removeTree(folder);
}

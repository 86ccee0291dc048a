// Installs the dependencies when they are missing or do not match the lock file.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isInstalledByNpm, isSetUp, pnpm, root } from './pnpm.mjs';

if (!isSetUp()) {
  console.error('Installing dependencies. The first time may compile SQLite, which takes a minute or two.');
  if (isInstalledByNpm()) rmSync(join(root, 'node_modules'), { recursive: true });
  pnpm(['install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false']);
}

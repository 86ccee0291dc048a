// Installs the dependencies when they are missing or older than the lock file.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const installedLock = 'node_modules/.pnpm/lock.yaml';

if (!existsSync(new URL(installedLock, root)) || read(installedLock) !== read('pnpm-lock.yaml')) {
  console.error('Installing dependencies. The first time may compile SQLite, which takes a minute or two.');
  const { packageManager } = JSON.parse(read('package.json'));
  const { status } = spawnSync(
    'npx',
    ['--yes', packageManager, 'install', '--frozen-lockfile', '--config.confirmModulesPurge=false'],
    { cwd: root, stdio: ['ignore', 2, 2] },
  );
  process.exitCode = status ?? 1;
}

// Builds the bundle. npm runs this for `npm pack`, and when it installs the repository from a git URL.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isSetUp, pnpm, root, run } from './pnpm.mjs';

const SOURCES = ['apps', 'packages', 'scripts', 'tsconfig.base.json'];
const WORKSPACE = ['package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml'];
const DIST = 'apps/cli/dist';

const { npm_command: command, npm_config_user_agent: agent = '' } = process.env;
const isSettingUp = agent.startsWith('pnpm/') && !['pack', 'publish', 'run-script'].includes(command);

if (!isSettingUp) (isSetUp() ? bundle : bundleInCopy)(root);

function bundle(folder) {
  run(process.execPath, ['apps/cli/build.mjs'], folder);
}

/** Bundling needs no native code, and a copy can go without it while npm keeps its own node_modules. */
function bundleInCopy(folder) {
  const copy = mkdtempSync(join(tmpdir(), 'dymploy-bundle-'));
  try {
    const filter = (path) => !['node_modules', 'dist'].includes(basename(path));
    for (const name of [...SOURCES, ...WORKSPACE]) {
      cpSync(join(folder, name), join(copy, name), { recursive: true, filter });
    }
    const flags = ['--frozen-lockfile', '--prod=false', '--ignore-scripts'];
    pnpm(['install', '--filter=@dymploy/cli...', ...flags], copy);
    bundle(copy);
    rmSync(join(folder, DIST), { recursive: true, force: true });
    cpSync(join(copy, DIST), join(folder, DIST), { recursive: true });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

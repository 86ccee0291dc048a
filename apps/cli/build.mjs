// Bundles the command and the daemon into dist/.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dashboardDefine } from '@dymploy/dashboard/bundle';
import { build } from 'esbuild';
import { noticesFor } from '../../scripts/notices.mjs';
import { QUICK_COMMANDS } from './bin/quick.js';

const root = import.meta.dirname;
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** These load native code from their own folders, so they are installed beside the bundle. */
const NATIVE = ['better-sqlite3', 'ssh2'];
/** Libraries look for these, and do without. */
const OPTIONAL = ['bufferutil', 'utf-8-validate', 'cpu-features', 'typescript'];

const browserInputs = [];
const shared = {
  absWorkingDir: root,
  entryPoints: ['src/main.ts'],
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  conditions: ['dymploy-source'],
  external: [...NATIVE, ...OPTIONAL],
  define: { DYMPLOY_VERSION: JSON.stringify(version) },
  // Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
  logLevel: 'warning',
};

/**
 * Everything, with each command in a chunk that is loaded only when it runs. In a chunk, a CommonJS library has
 * no named exports: after `await import()`, take its `default`.
 */
const whole = {
  ...shared,
  outdir: 'dist',
  format: 'esm',
  splitting: true,
  // What bundled CommonJS code expects to find.
  define: {
    ...shared.define,
    ...(await dashboardDefine(browserInputs)),
    __dirname: 'import.meta.dirname',
    __filename: 'import.meta.filename',
  },
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  plugins: plugins(leaveOutDockerodeExtras),
};

/** The same program with only the commands of bin/quick.js, as one script. */
const quick = {
  ...shared,
  outfile: 'dist/quick.cjs',
  format: 'iife',
  external: [...shared.external, 'ws'],
  plugins: plugins(leaveOutOtherCommands, leaveOutOclifScreens),
};

function plugins(...setups) {
  return setups.map((setup) => ({ name: setup.name, setup }));
}

/** dockerode loads gRPC, protobuf and ssh2 for its own image builds and ssh:// engines. The runner uses neither. */
function leaveOutDockerodeExtras({ onLoad }) {
  const filter = /\/node_modules\/(dockerode\/lib\/(session|buildkit)|docker-modem\/lib\/ssh)\.js$/;
  onLoad({ filter }, () => ({ contents: 'module.exports = {};' }));
}

/** oclif's parser brings its help, spinners and error layout with it, and calls none of them. */
function leaveOutOclifScreens({ onLoad }) {
  const filter = /\/node_modules\/(@oclif\/core\/lib\/(help|ux)|wrap-ansi)\/index\.js$/;
  onLoad({ filter }, () => ({ contents: 'module.exports = {};' }));
}

function leaveOutOtherCommands({ onResolve }) {
  onResolve({ filter: /^\.\/[\w-]+\.ts$/ }, ({ path, importer }) => {
    const isCommand = importer === join(root, 'src/commands/index.ts');
    if (isCommand && !QUICK_COMMANDS.includes(basename(path, '.ts'))) return { path, external: true };
  });
}

const results = await Promise.all([build(whole), build(quick)]);

// Only afterwards, so that a daemon running from dist/ never finds it empty.
for (const name of readdirSync(join(root, 'dist'))) {
  const isCurrent = results.some(({ metafile }) => metafile.outputs[`dist/${name}`]);
  if (!isCurrent) rmSync(join(root, 'dist', name), { recursive: true, force: true });
}

const inputs = results.flatMap(({ metafile }) =>
  Object.keys(metafile.inputs).map((path) => join(root, path)),
);
writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), noticesFor([...inputs, ...browserInputs]));

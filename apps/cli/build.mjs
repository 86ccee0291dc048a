// Bundles the command and the daemon into dist/. Each command is a chunk, loaded only when it runs.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const root = import.meta.dirname;
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** These load native code from their own folders, so they are installed beside the bundle. */
const NATIVE = ['better-sqlite3', 'ssh2'];
/** Libraries look for these, and do without. */
const OPTIONAL = ['bufferutil', 'utf-8-validate', 'cpu-features', 'typescript'];

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['src/main.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  conditions: ['dymploy-source'],
  external: [...NATIVE, ...OPTIONAL],
  define: {
    DYMPLOY_VERSION: JSON.stringify(version),
    __dirname: 'import.meta.dirname',
    __filename: 'import.meta.filename',
  },
  // Bundled CommonJS code still requires Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  // Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
  logLevel: 'warning',
});

// Only afterwards, so that a daemon running from dist/ never finds it empty.
for (const name of readdirSync(join(root, 'dist'))) {
  if (!metafile.outputs[`dist/${name}`]) rmSync(join(root, 'dist', name), { recursive: true, force: true });
}

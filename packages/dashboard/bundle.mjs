import { basename, join } from 'node:path';
import { build } from 'esbuild';

/**
 * Bundles the browser code, and returns the esbuild `define` that puts it into `src/index.ts`.
 * The files that went in are added to `inputs`, for their licences.
 */
export async function dashboardDefine(inputs = []) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: ['src/browser/main.tsx', 'src/browser/styles/main.css', 'src/browser/icon.svg'],
    entryNames: '[name]-[hash]',
    loader: { '.svg': 'copy' },
    outdir: 'dist',
    write: false,
    metafile: true,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome111', 'firefox115', 'safari16.4'],
    conditions: ['dymploy-source'],
    plugins: [{ name: 'no-node', setup: dropUnusedNodeModules }],
    logLevel: 'warning',
  });
  const [needed] = Object.values(metafile.outputs).flatMap(({ imports }) => imports);
  if (needed) throw new Error(`the dashboard uses ${needed.path}, which browsers do not have`);
  inputs.push(...Object.keys(metafile.inputs).map((path) => join(import.meta.dirname, path)));
  const assets = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));
  return { DYMPLOY_DASHBOARD: JSON.stringify(JSON.stringify(assets)) };
}

/** `@dymploy/core` imports them for the helpers that the dashboard does not use. */
function dropUnusedNodeModules({ onResolve }) {
  onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false }));
}

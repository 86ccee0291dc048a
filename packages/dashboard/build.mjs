// Writes dist/index.js with the browser's files inside.
import { build } from 'esbuild';
import { dashboardDefine } from './bundle.mjs';

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ['src/index.ts'],
  outdir: 'dist',
  define: await dashboardDefine(),
});

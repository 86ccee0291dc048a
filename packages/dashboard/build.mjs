// Writes dist/index.js with the browser's files inside.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesFor } from '../../scripts/notices.mjs';
import { dashboardDefine } from './bundle.mjs';

const inputs = [];
await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ['src/index.ts'],
  outdir: 'dist',
  define: await dashboardDefine(inputs),
});
writeFileSync(new URL('dist/THIRD-PARTY-NOTICES.txt', import.meta.url), noticesFor(inputs));

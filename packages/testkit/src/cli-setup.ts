import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Bundles the executable, so that tests run the current source as users get it. */
export default function setup(): void {
  const script = fileURLToPath(new URL('../../../apps/cli/build.mjs', import.meta.url));
  execFileSync(process.execPath, [script], { stdio: ['ignore', 'inherit', 'inherit'] });
}

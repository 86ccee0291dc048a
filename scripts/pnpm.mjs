import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');
const read = (path) => existsSync(join(root, path)) && readFileSync(join(root, path), 'utf8');

/** npm leaves this file in a node_modules that it has written. */
export const isInstalledByNpm = () => existsSync(join(root, 'node_modules/.package-lock.json'));

export const isSetUp = () =>
  !isInstalledByNpm() && read('node_modules/.pnpm/lock.yaml') === read('pnpm-lock.yaml');

/** npm passes its flags on to scripts as variables. These are meant for its own work, not for ours. */
const OUTER_FLAGS = /^npm_config_(global|location|dry_run|omit|include|production|json|pack_destination)$/i;

/** Runs the pinned pnpm, which need not be installed. */
export function pnpm(args, cwd = root) {
  run('npx', ['--yes', JSON.parse(read('package.json')).packageManager, ...args], cwd);
}

/** Prints to stderr only, since stdout belongs to the command that called. Throws if the program fails. */
export function run(program, args, cwd = root) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_FLAGS.test(name)));
  const { status, error } = spawnSync(program, args, { cwd, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(' ')} failed`);
}

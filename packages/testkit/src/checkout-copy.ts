import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { git } from './git.ts';
import { scratchFolder } from './scratch.ts';

export const CHECKOUT = fileURLToPath(new URL('../../..', import.meta.url));

/** The project's files, committed or not, without those that git ignores. */
export function projectFiles(): string[] {
  const listed = git(CHECKOUT, '-c', 'safe.directory=*', 'ls-files', '-z', '-co', '--exclude-standard');
  return listed.split('\0').filter((path) => path && existsSync(join(CHECKOUT, path)));
}

/** What a fresh clone would hold if all were committed. Packing in it leaves the checkout as it is. */
export function copyCheckout(): string {
  const copy = scratchFolder('clone');
  for (const path of projectFiles()) cpSync(join(CHECKOUT, path), join(copy, path));
  git(copy, 'init');
  git(copy, 'add', '--all');
  git(copy, 'commit', '--message', 'Copy');
  return copy;
}

/** The environment of a user's shell, without the programs and settings that `npm test` adds. */
export function userEnvironment(): NodeJS.ProcessEnv {
  const fromScript = /^(npm_(package|lifecycle|command|execpath|config_(local_)?prefix)|NODE_(PATH|ENV)$)/;
  const kept = Object.entries(process.env).filter(([name]) => !fromScript.test(name));
  const folders = process.env.PATH?.split(':').filter((folder) => !folder.includes('node_modules'));
  return { ...Object.fromEntries(kept), PATH: folders?.join(':') };
}

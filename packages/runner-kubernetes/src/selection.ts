// What `artifact.paths` may name, on each side. Both take too much rather than too little: the packer decides.
import { lstat, readdir, rm } from 'node:fs/promises';
import {
  type BytePath,
  compileGlob,
  ignoreMissing,
  isGlob,
  onDisk,
  removeTree,
  shellQuote,
  toBytePath,
  toText,
} from '@dymploy/core';

/** How many names one tar is given. */
const BATCH = 200;

interface Segment {
  text: string;
  isPattern: boolean;
}

/** A script that prints tar archives, one after another, of what the paths match below `root`. */
export function packingScript(root: string, paths: string[]): string {
  return [
    `cd -P ${shellQuote(root)} || exit; root=$PWD; set --`,
    'pack() { test $# = 0 || tar -cf - "$@" || exit; }',
    'enter() { test -d "$1" || return; case $(cd -P "$1" && pwd)/ in "$root"/.git/*) ;; "$root"/*) return;; esac',
    '  echo "${1#./} is a link that leaves the build" >&2; exit 1; }',
    ...paths.map(segmentsOf).flatMap((segments) => (segments.length > 0 ? [loops('.', segments, 1)] : [])),
    'pack "$@"',
  ].join('\n');
}

function loops(parent: string, [segment, ...rest]: Segment[], depth: number): string {
  const path = `"$p${depth}"`;
  const { text = '', isPattern } = segment ?? {};
  const candidates = isPattern
    ? `${parent}/* ${parent}/.[!.]* ${parent}/..?*`
    : `${parent}/${shellQuote(text)}`;
  const filter = isPattern
    ? `case "\${p${depth}##*/}" in .git) continue;; ${widened(text, shellQuote)}) ;; *) continue;; esac`
    : '';
  const body =
    rest.length > 0
      ? `enter ${path} || continue\n${loops(path, rest, depth + 1)}`
      : `test -e ${path} || test -L ${path} || continue\nset -- "$@" ${path}; test $# -lt ${BATCH} || { pack "$@"; set --; }`;
  return `for p${depth} in ${candidates}; do ${filter}\n${body}\ndone`;
}

/**
 * A pattern for both sides, with its plain characters as `quote` writes them. `?` and `[…]` become `*`, since a
 * shell may count bytes where the packer counts characters.
 */
function widened(glob: string, quote: (character: string) => string): string {
  const parts = glob.match(/\\.|\[(?:\\.|[^\\\]])*\]|./gsu) ?? [];
  return parts.map((part) => (/^[*?[]/.test(part) ? '*' : quote(part.replace(/^\\(?=.)/su, '')))).join('');
}

/** Removes the checkout's own files from the paths, so that one which a step deleted is not packed. */
export async function clearSelected(workspace: string, paths: string[]): Promise<void> {
  for (const path of paths) await clear(toBytePath(workspace), segmentsOf(path));
}

async function clear(folder: BytePath, [segment, ...rest]: Segment[]): Promise<void> {
  if (!segment) return;
  const matches = segment.isPattern
    ? compileGlob(widened(segment.text, (character) => `\\${character}`))
    : undefined;
  const names = matches
    ? (await readdir(onDisk(folder), 'latin1')).filter((name) => name !== '.git' && matches(toText(name)))
    : [toBytePath(segment.text)];
  for (const path of names.map((name) => `${folder}/${name}`)) {
    const stats = await lstat(onDisk(path)).catch(ignoreMissing);
    if (!stats) continue;
    if (stats.isDirectory() && rest.length > 0) await clear(path, rest);
    // A link on the way goes too: what lies behind it in the pod arrives in a real folder of that name.
    else if (stats.isDirectory() && toBytePath(toText(path)) === path) await removeTree(toText(path));
    else await rm(onDisk(path), { recursive: true });
  }
}

/** None for a path that the packer refuses outright. */
function segmentsOf(path: string): Segment[] {
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  if (path.startsWith('/') || names.includes('..') || names.includes('.git')) return [];
  return names.map((text) => ({ text, isPattern: isGlob(path) && /[*?[\\]/.test(text) }));
}

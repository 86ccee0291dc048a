import { type BytePath, createPacer } from '@dymploy/core';
import { type GitOptions, runGit } from './git.ts';

/** What a commit holds. */
export interface Tree {
  kinds: Map<BytePath, 'file' | 'link' | 'folder' | 'submodule'>;
  submodules: { path: BytePath; commit: string }[];
  /** The `.gitattributes` files. */
  attributes: { path: BytePath; blob: string }[];
}

const KINDS = { '040000': 'folder', '120000': 'link', '160000': 'submodule' } as const;

export async function readTree(commit: string, options: GitOptions): Promise<Tree> {
  const listing = (await runGit(['ls-tree', '-r', '-t', '-z', commit], options)).toString('latin1');
  const tree: Tree = { kinds: new Map(), submodules: [], attributes: [] };
  const pacer = createPacer(options.signal);
  // Each record is `<mode> <type> <id>\t<path>\0`.
  for (let at = 0, end = 0; at < listing.length; at = end + 1) {
    if (pacer.due()) await pacer.rest();
    const tab = listing.indexOf('\t', at);
    end = listing.indexOf('\0', tab);
    const path = listing.slice(tab + 1, end);
    const kind = KINDS[listing.slice(at, at + 6) as keyof typeof KINDS] ?? ('file' as const);
    tree.kinds.set(path, kind);
    const id = () => listing.slice(tab - commit.length, tab);
    if (kind === 'submodule') tree.submodules.push({ path, commit: id() });
    if (path.endsWith('.gitattributes') && tree.kinds.get(path) === 'file') {
      tree.attributes.push({ path, blob: id() });
    }
  }
  return tree;
}

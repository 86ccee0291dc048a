import type { Pacer } from '@dymploy/core';
import { type BytePath, quotePath } from '@dymploy/core';
import { PackError } from './pack-error.ts';
import type { TarEntry } from './tar-header.ts';

/** The archive's links, and the folders on the way to them. */
interface Node {
  children: Map<BytePath, Node>;
  target?: BytePath;
}

/** As many as Linux follows in one path. */
const MAX_HOPS = 40;

/**
 * Follows each link as the target machine will, through the other links of the archive. The text alone is not
 * enough: `a/up/..` looks harmless, and leaves the archive if `a/up` points to `..`.
 */
export async function checkLinks(entries: readonly TarEntry[], pacer: Pacer): Promise<void> {
  const links = entries.filter(({ type }) => type === 'link');
  const root: Node = { children: new Map() };
  for (const { name, target } of links) {
    if (pacer.due()) await pacer.rest();
    name.split('/').reduce(childOf, root).target = target;
  }
  for (const { name, target } of links) {
    if (pacer.due()) await pacer.rest();
    const problem = follow(root, name);
    if (problem) {
      throw new PackError(
        `the link ${quotePath(name)} to ${quotePath(target)} ${problem}: replace it with a copy, or add it to artifact.exclude`,
      );
    }
  }
}

function childOf(parent: Node, name: BytePath): Node {
  const child = parent.children.get(name) ?? { children: new Map() };
  parent.children.set(name, child);
  return child;
}

function follow(root: Node, name: BytePath): string | undefined {
  const trail: (Node | undefined)[] = [root];
  const ahead = name.split('/').reverse();
  let hops = 0;
  for (let segment = ahead.pop(); segment !== undefined; segment = ahead.pop()) {
    if (segment === '' || segment === '.') continue;
    const node = trail.at(-1)?.children.get(segment);
    if (segment === '..') trail.pop();
    else if (node?.target === undefined) trail.push(node);
    else if (++hops > MAX_HOPS) return 'leads round in a circle';
    else ahead.push(...node.target.split('/').reverse());
    if (trail.length === 0 || node?.target?.startsWith('/')) return 'leads out of the archive';
  }
  return undefined;
}

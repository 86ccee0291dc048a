import { UserError } from '@dymploy/core';
import type { Position } from './problems.ts';

/** A document before a schema gives it meaning. A scalar is only text, so `1.10` and `0755` lose nothing. */
export type Tree = { at?: Position; keyAt?: Position } & (
  | { kind: 'null' }
  | { kind: 'scalar'; text: string; quoted: boolean }
  | { kind: 'list'; items: Tree[] }
  | { kind: 'map'; entries: Map<string, Tree> }
);

export const MAX_DEPTH = 64;

export function treeOf(value: unknown, depth = 0): Tree {
  if (depth > MAX_DEPTH) throw new UserError(`a value is nested more than ${MAX_DEPTH} levels deep`);
  if (value === undefined || value === null) return { kind: 'null' };
  if (Array.isArray(value)) return { kind: 'list', items: value.map((item) => treeOf(item, depth + 1)) };
  if (typeof value !== 'object') return { kind: 'scalar', text: String(value), quoted: false };
  const entries = Object.entries(value).map(([key, item]) => [key, treeOf(item, depth + 1)] as const);
  return { kind: 'map', entries: new Map(entries) };
}

/** For what no schema describes yet. Only a scalar that loses nothing by it becomes a number or a boolean. */
export function plainValue(tree: Tree): unknown {
  if (tree.kind === 'null') return null;
  if (tree.kind === 'list') return tree.items.map(plainValue);
  if (tree.kind === 'map') {
    return Object.fromEntries([...tree.entries].map(([key, item]) => [key, plainValue(item)]));
  }
  const { text, quoted } = tree;
  if (quoted) return text;
  if (text === 'true' || text === 'false') return text === 'true';
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

export function childOf(tree: Tree | undefined, key: string | number): Tree | undefined {
  if (tree?.kind === 'map') return tree.entries.get(String(key));
  return tree?.kind === 'list' && typeof key === 'number' ? tree.items[key] : undefined;
}

/** Absent, null, or an empty text, list or map. */
export function isBlank(tree: Tree | undefined): boolean {
  if (tree?.kind === 'scalar') return tree.text === '';
  if (tree?.kind === 'list') return tree.items.length === 0;
  return tree?.kind !== 'map' || tree.entries.size === 0;
}

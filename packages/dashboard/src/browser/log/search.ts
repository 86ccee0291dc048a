import { type LogEntry, safeLine } from '@dymploy/core';
import type { Block } from './fold.ts';

export interface Place {
  block: Block;
  row: number;
}

export interface Search {
  /** Global; for `matchAll`. */
  pattern: RegExp;
  /** The lines that hold the text, in the order shown. Each line is read once, however often this is asked. */
  matches(blocks: Block[]): Place[];
}

/** Looks for plain text, in any letter case and through changes of colour. */
export function createSearch(text: string): Search {
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
  const progress = new WeakMap<Block, { read: number; found: Place[] }>();

  function matchesIn(block: Block): Place[] {
    const { read, found } = progress.get(block) ?? { read: 0, found: [] };
    for (let row = read; row < block.lines.length; row++) {
      if (safeLine((block.lines[row] as LogEntry).text, false).search(pattern) >= 0)
        found.push({ block, row });
    }
    progress.set(block, { read: block.lines.length, found });
    return found;
  }

  return { pattern, matches: (blocks) => ([] as Place[]).concat(...blocks.map(matchesIn)) };
}

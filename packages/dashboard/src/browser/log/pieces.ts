import { safeLine } from '@dymploy/core';
import Anser from 'anser';

/** A stretch of a line that looks the same throughout. */
export interface Piece {
  text: string;
  color?: string;
  background?: string;
  decorations: string[];
  found?: boolean;
}

/** A line by its colours, with what the pattern finds set apart. Every other control sequence is left out. */
export function piecesOf(line: string, pattern?: RegExp): Piece[] {
  const safe = safeLine(line, true);
  const pieces = safe.includes('\x1b') ? coloured(safe) : [{ text: safe, decorations: [] }];
  return pattern ? highlighted(pieces, pattern) : pieces;
}

function coloured(line: string): Piece[] {
  // The parser would print a sequence with sub-parameters, such as a curly underline.
  const plainer = line
    .split('\x1b')
    .map((part, index) => (index ? part.replace(/^\[[\d;]*:[\d;:]*m/, '[999m') : part));
  return Anser.ansiToJson(plainer.join('\x1b'), { use_classes: true, remove_empty: true }).map((part) => ({
    text: part.content,
    color: cssColour(part.fg, part.fg_truecolor),
    background: cssColour(part.bg, part.bg_truecolor),
    decorations: part.decorations,
  }));
}

function cssColour(name: string | null, channels: string | null): string | undefined {
  if (!name) return undefined;
  if (name === 'ansi-truecolor') return `rgb(${channels})`;
  if (!name.startsWith('ansi-palette-')) return `var(--${name})`;
  const index = Number(name.slice('ansi-palette-'.length));
  const level = (unit: number) => {
    if (index >= 232) return 8 + (index - 232) * 10;
    const step = Math.floor((index - 16) / unit) % 6;
    return step && 55 + step * 40;
  };
  return `rgb(${[36, 6, 1].map(level).join(', ')})`;
}

/** A line of one repeated letter must not become thousands of elements. */
const MOST_HIGHLIGHTS = 100;

function highlighted(pieces: Piece[], pattern: RegExp): Piece[] {
  const whole = pieces.map(({ text }) => text).join('');
  const found = [...whole.matchAll(pattern)].slice(0, MOST_HIGHLIGHTS);
  const edges = found.flatMap(({ index, 0: text }) => [index, index + text.length]);
  const result: Piece[] = [];
  let at = 0;
  let passed = 0;
  for (const piece of pieces) {
    for (const end = at + piece.text.length; at < end; ) {
      while (edges[passed] === at) passed++;
      const next = Math.min(end, edges[passed] ?? end);
      result.push({ ...piece, text: whole.slice(at, next), found: passed % 2 === 1 });
      at = next;
    }
  }
  return result;
}

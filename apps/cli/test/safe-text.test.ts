// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what is tested
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeJson, safeLine } from '../src/terminal/safe-text.ts';

const CONTROLS = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u202e]/;
const pieces = fc.constantFrom(...'\x1b\x1b[[]P\\\x07\x9b\x9c\x9d\r\n\b\0\x7f\u202e;?012JHmmc é', '\x1b[31m');
const hostile = fc.string({ unit: pieces, maxLength: 30, size: 'max' });
const SEEDED = { seed: 11, numRuns: 3000 };

test.each([
  ['a title', 'a\x1b]0;title\x07b', 'ab'],
  ['the clipboard', 'a\x1b]52;c;Zm9v\x1b\\b', 'ab'],
  ['a link', '\x1b]8;;https://example.test\x1b\\text\x1b]8;;\x1b\\', 'text'],
  ['clearing and moving', '\x1b[2J\x1b[H\x1bca\x1b[?1049h\x1b(0', 'a'],
  ['a keyboard mode that ends like a colour', '\x1b[>4;2ma', 'a'],
  ['8-bit controls', '\x9b2Ja\x9d0;title\x9c', 'a'],
  ['overwriting', 'ok\rfailed\b\b\nnext', 'ok failed next'],
  ['an unfinished title, whose text stays', 'a\x1b]0;rest', 'a0;rest'],
  ['nothing from plain text', 'tab\té 日本 👩‍💻', 'tab\té 日本 👩‍💻'],
])('removes %s', (_, text, safe) => {
  expect(safeLine(text, true)).toBe(safe);
});

test('colours pass, and end with the line', () => {
  expect(safeLine('\x1b[1;38:5:9mred\x1b[0m', true)).toBe('\x1b[1;38:5:9mred\x1b[0m');
  expect(safeLine('\x1b[8mhidden', true)).toBe('\x1b[8mhidden\x1b[0m');
  expect(safeLine('\x1b[31mred\x1b[0m', false)).toBe('red');
});

test('no text leaves any control but a colour', () => {
  const property = fc.property(hostile, (text) => {
    expect(safeLine(text, false)).not.toMatch(CONTROLS);
    expect(safeLine(text, true).replace(/\x1b\[[\d;:]*m/g, '')).toBe(safeLine(text, false));
  });
  fc.assert(property, SEEDED);
});

test('JSON keeps its value and holds no control', () => {
  const property = fc.property(hostile, (text) => {
    expect(safeJson({ text })).not.toMatch(CONTROLS);
    expect(JSON.parse(safeJson({ text }))).toEqual({ text });
  });
  fc.assert(property, SEEDED);
});

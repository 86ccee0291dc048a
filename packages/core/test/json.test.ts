import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../src/index.ts';

const depthOf = (value) =>
  value && typeof value === 'object' ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

test('JSON is refused exactly when it nests too deep, whatever its strings hold', () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{}:é') });
  const values = fc.tuple(text, fc.jsonValue({ maxDepth: 3 }), text);
  fc.assert(
    fc.property(text, values, fc.integer({ min: 58, max: 66 }), (first, inner, levels) => {
      const json = `[${JSON.stringify(first)},${'['.repeat(levels)}${JSON.stringify(inner)}${']'.repeat(levels)}]`;
      if (depthOf(JSON.parse(json)) > 64) expect(() => parseJson(json)).toThrow('nests over 64');
      else expect(parseJson(json)).toEqual(JSON.parse(json));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('maps, lists and keys are counted, and plain values are not', () => {
  const listOf = (item, count) => `[${Array(count).fill(item)}]`;
  expect(parseJson(listOf('{}', 249_999))).toHaveLength(249_999);
  expect(() => parseJson(listOf('{"a":1}', 125_000))).toThrow('over 250000');
  expect(parseJson(listOf('"a:"', 300_000))).toHaveLength(300_000);
});

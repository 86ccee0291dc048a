import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fillTables, REFERENCE_PAGES } from '../scripts/reference-tables.ts';

test.each(Object.entries(REFERENCE_PAGES))('%s is up to date (npm run docs rewrites it)', (path, schemas) => {
  const page = readFileSync(path, 'utf8');
  expect(page).toBe(fillTables(page, schemas));
  expect(page, 'a key has no description').not.toMatch(/^\| `.*\| {2}\|$/m);
});

test('a key that no block shows is an error', () => {
  const schema = { properties: { shown: { type: 'string' }, hidden: { type: 'string' } } };
  const page = '<!-- generated from the schema: shown -->\n<!-- end -->';
  expect(() => fillTables(page, [schema])).toThrow('no block for: hidden');
});

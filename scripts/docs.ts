// Rewrites the key tables of the reference pages from the schemas. `npm run docs` runs it.
import { readFileSync, writeFileSync } from 'node:fs';
import { fillTables, REFERENCE_PAGES } from './reference-tables.ts';

for (const [page, schemas] of Object.entries(REFERENCE_PAGES)) {
  writeFileSync(page, fillTables(readFileSync(page, 'utf8'), schemas));
  console.log(`wrote ${page}`);
}

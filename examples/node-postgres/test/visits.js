import assert from 'node:assert/strict';
import { test } from 'node:test';
import pg from 'pg';
import { createTables, recordVisit } from '../src/visits.js';

test('each visit is counted', async (t) => {
  const db = new pg.Pool();
  t.after(() => db.end());
  await createTables(db);
  const first = await recordVisit(db);
  assert.equal(await recordVisit(db), first + 1);
});

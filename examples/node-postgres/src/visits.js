export async function createTables(db) {
  await db.query('create table if not exists visits (at timestamptz not null default now())');
}

/** Resolves to the number of visits so far. */
export async function recordVisit(db) {
  await db.query('insert into visits default values');
  const { rows } = await db.query('select count(*)::int from visits');
  return rows[0].count;
}

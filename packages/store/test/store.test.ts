import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@dymploy/testkit/scratch';
import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { openShared, openStore } from '../src/index.ts';

const newPath = () => join(scratchFolder('store'), 'jobs.db');
const add = (name_key) => (write) =>
  write.insertInto('run_counters').values({ name_key, number: 1 }).execute();
const names = async ({ db }) =>
  (await db.selectFrom('run_counters').selectAll().execute()).map((row) => row.name_key);

describe('writes', () => {
  test('that wait together share a commit, and one that throws is undone alone', async () => {
    const path = newPath();
    const store = await openStore(path);
    const transactions = new Set();
    const results = await Promise.allSettled(
      ['a', 'b', 'c'].map((name) =>
        store.write(async (write) => {
          transactions.add(write);
          await add(name)(write);
          if (name === 'b') throw new Error('no');
        }),
      ),
    );
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(transactions.size).toBe(1);
    store.write(add('d'));
    await store.close();
    expect(await names(await openStore(path))).toEqual(['a', 'c', 'd']);
  });

  test('all fail with the cause when the disk is full, refusals too, and work again afterwards', async () => {
    const store = await openStore(newPath());
    await sql`pragma max_page_count = 1`.execute(store.db);
    const refuse = () => Promise.reject(new Error('a is taken'));
    const results = await Promise.allSettled([add('a'), refuse, add('x'.repeat(100_000))].map(store.write));
    expect(results.map(({ reason }) => reason?.code)).toEqual(['SQLITE_FULL', 'SQLITE_FULL', 'SQLITE_FULL']);
    await store.write(add('b'));
    expect(await names(store)).toEqual(['b']);
  });

  test('may use precompiled queries', async () => {
    const store = await openStore(newPath());
    const insert = store.precompile((db, { name }) =>
      db.insertInto('run_counters').values({ name_key: name, number: 7 }).returningAll(),
    );
    expect(await store.write(async (write) => insert(write, { name: "it's" }))).toEqual([
      { name_key: "it's", number: 7 },
    ]);
  });
});

describe('opening', () => {
  test('makes a private, durable file for one process', async () => {
    const path = newPath();
    await (await openStore(path)).close();
    const store = await openStore(path);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect((await sql`pragma synchronous`.execute(store.db)).rows).toEqual([{ synchronous: 2 }]);
    await expect(openStore(path)).rejects.toThrow('in use by another dymploy');
    await store.close();
  });

  test.each([
    ['other bytes', (path) => writeFileSync(path, 'not SQLite '.repeat(500))],
    ["another program's tables", (path) => new Sqlite(path).exec('create table jobs (id)').close()],
  ])('leaves a file with %s as it is', async (_what, make) => {
    const path = newPath();
    make(path);
    const before = readFileSync(path);
    await expect(openStore(path)).rejects.toThrow(`${path} is not a database of this dymploy`);
    expect(readFileSync(path)).toEqual(before);
  });

  test('refuses a newer format', async () => {
    const path = newPath();
    await (await openStore(path)).close();
    new Sqlite(path).exec('pragma user_version = 99').close();
    await expect(openStore(path)).rejects.toThrow('newer dymploy (format 99');
  });
});

describe('a shared database', () => {
  const format = { applicationId: 7, migrations: [(db) => sql`create table notes (text)`.execute(db)] };
  const note = ({ db }, text) => db.insertInto('notes').values({ text }).execute();

  test("is open to several at once, and each can tell another's write from its own", async () => {
    const path = newPath();
    const [one, other] = [await openShared(path, format), await openShared(path, format)];
    const before = one.outsideVersion();
    await note(one, 'own');
    expect(one.outsideVersion()).toBe(before);
    await note(other, 'foreign');
    expect(one.outsideVersion()).not.toBe(before);
    expect(await one.db.selectFrom('notes').selectAll().execute()).toHaveLength(2);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    await Promise.all([one.db.destroy(), other.db.destroy()]);
  });

  test('refuses a newer format, and a database of another kind', async () => {
    const [newer, jobs] = [newPath(), newPath()];
    await (await openShared(newer, format)).db.destroy();
    await (await openStore(jobs)).close();
    await expect(openShared(newer, { ...format, migrations: [] })).rejects.toThrow('newer dymploy');
    await expect(openShared(jobs, format)).rejects.toThrow(`${jobs} is not a database of this dymploy`);
  });
});

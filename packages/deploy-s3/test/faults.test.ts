import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIB, UserError } from '@dymploy/core';
import { freePort } from '@dymploy/testkit/process';
import { recording } from '@dymploy/testkit/recording';
import { GARAGE, type S3Server, startGarage } from '@dymploy/testkit/s3';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { intercept, keysUnder, type Passing, publish, refuse, uniquePath } from './helpers.ts';

const large = randomBytes(9 * MIB);
const numbered = (length: number, from = 0) =>
  Object.fromEntries(Array.from({ length }, (_, index) => [1000 + from + index, 'x']));
const failure = (pattern: RegExp) => ({ exitCode: 8, message: expect.stringMatching(pattern) });
const FAULTS = {
  500: (passing: Passing) => refuse(passing, 500),
  429: (passing: Passing) => refuse(passing, 429, { 'retry-after': '0' }),
  silence: () => true,
  reset: ({ response }: Passing) => !!response.destroy(),
};

suiteNeeding([GARAGE], 'faults of a bucket', () => {
  let server: S3Server;
  beforeAll(async () => {
    server = await startGarage();
  });
  afterAll(() => server.stop());

  test.each(Object.entries(FAULTS))('%s is retried, and fails the job if it lasts', async (_name, fault) => {
    const path = uniquePath();
    const write = /^PUT .*\/b$/;
    const { settings, count } = await intercept(
      server,
      (passing) => write.test(passing.line) && count(write) === 1 && fault(passing),
    );
    await publish(settings, path, { a: 'a', b: 'b' }, { silence: 500 });
    expect((await server.read(`${path}/b`))?.text).toBe('b');

    const always = await intercept(server, fault);
    const doomed = publish(always.settings, path, { a: 'a' }, { silence: 100, attempts: 2 });
    await expect(doomed).rejects.toMatchObject(failure(/gave up after attempt 2$/));
  });

  test('a server that is down, redirects or asks for a long pause gives exit 8', async () => {
    const down = { ...server.settings, endpoint: `http://127.0.0.1:${await freePort()}` };
    await expect(publish(down, '', { a: 'a' })).rejects.toMatchObject(failure(/ECONNREFUSED/));
    const moved = await intercept(server, (passing) =>
      refuse(passing, 301, { location: server.settings.endpoint }),
    );
    await expect(publish(moved.settings, '', { a: 'a' })).rejects.toMatchObject(failure(/301.*region/));
    const busy = await intercept(server, (passing) => refuse(passing, 503, { 'retry-after': '3600' }));
    await expect(publish(busy.settings, '', { a: 'a' })).rejects.toMatchObject(failure(/attempt 1$/));
  });

  test("unreadable credentials are the daemon's error, not the job's", async () => {
    const settings = { ...server.settings, credentials_file: `${server.settings.credentials_file}.missing` };
    await expect(publish(settings, '', { a: 'a' })).rejects.toBeInstanceOf(UserError);
  });

  test('a stop ends requests that get no answer', async () => {
    const job = recording();
    const { settings } = await intercept(
      server,
      ({ line }) => !(line.startsWith('HEAD') && job.abort('stopped')),
    );
    await expect(publish(settings, '', { a: 'a' }, {}, job)).rejects.toThrow(/^stopped$/);
  });

  test('a page waits for every asset, and stays out if one fails', async () => {
    const path = uniquePath();
    const pagesSeen: number[] = [];
    const { settings, count } = await intercept(server, async (passing) => {
      if (!/^PUT .*\.js$/.test(passing.line)) return false;
      await sleep(100);
      pagesSeen.push(count(/^PUT .*\.html?$/i));
      return passing.line.includes('bad.js') && refuse(passing, 403);
    });
    const pages = { 'a.html': 'a', 'b.HTM': 'b' };
    await expect(publish(settings, path, { ...pages, 'bad.js': 'x' })).rejects.toMatchObject(
      failure(/bad.js: .*403/),
    );
    await publish(settings, path, { ...pages, 'y.js': 'y', 'z.js': 'z' });
    expect(new Set(pagesSeen)).toEqual(new Set([0]));
    expect(await keysUnder(server, path)).toEqual(['a.html', 'b.HTM', 'y.js', 'z.js']);
  });

  test('a server that checks no hash is read back, and keeps no damaged object', async () => {
    const path = uniquePath();
    const { settings, count } = await intercept(server, (passing) => {
      if (/^PUT .*\/bad/.test(passing.line)) passing.body.fill(0, 0, 4);
      passing.trust();
    });
    await publish(settings, path, { a: 'a', b: 'b', large });
    expect(count(/^GET \/site\//)).toBe(3);
    for (const bad of ['small', large]) {
      await expect(publish(settings, path, { bad })).rejects.toMatchObject(failure(/not what was sent/));
    }
    expect(await keysUnder(server, path)).toEqual(['a', 'b', 'large']);
  });

  test('completing an upload survives an error inside a 200, and a lost answer', async () => {
    const path = uniquePath();
    const completion = /^POST .*uploadId/;
    const { settings, count } = await intercept(server, async (passing) => {
      if (!completion.test(passing.line) || count(completion) > 2) return false;
      if (count(completion) === 1) return refuse(passing, 200);
      await (await passing.forward()).toArray();
      return FAULTS.reset(passing);
    });
    await publish(settings, path, { large });
    expect(count(completion)).toBe(3);
    expect((await server.read(`${path}/large`))?.bytes.equals(large)).toBe(true);
  });

  test('a listing that is long, cut short or refused hides no object', async () => {
    const path = uniquePath();
    await publish(server.settings, path, numbered(1020));
    expect(await publish(server.settings, path, numbered(1020))).toContain('0 files put, 1020 unchanged');
    const { settings } = await intercept(
      server,
      (passing) => passing.line.includes('list-type') && refuse(passing, 403),
    );
    for (const each of [server.settings, settings]) {
      expect(await publish(each, path, numbered(20, 1000))).toContain('0 files put, 20 unchanged');
    }
  });
});

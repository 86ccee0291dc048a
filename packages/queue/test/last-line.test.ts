import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openTestQueue } from './harness.ts';

const LAST = 'job finished: failed (exit code 3)';

test.each([
  ['is whole', (text) => text, ['job started', 'built', LAST]],
  ['lacks its last line', (text) => text.replace(/.*\n$/, ''), ['job started', 'built', LAST]],
  ['ends in a torn line', (text) => text.slice(0, -10), ['job started', 'built', LAST]],
  ['was never written', () => '', [LAST]],
])('a finished job whose log %s is read with that line, once', async (_, damage, expected) => {
  const { queue, store, logsDir, running, finished, texts } = await openTestQueue();
  onTestFinished(store.close);
  const { id, reporter, end } = await running();
  reporter.log('built');
  expect(await texts(id)).toEqual(['job started', 'built']);
  end(3);
  await finished(id);
  const path = join(logsDir, `${id}.jsonl`);
  const left = damage(readFileSync(path, 'utf8'));
  if (left) writeFileSync(path, left);
  else rmSync(path);

  expect(await texts(id)).toEqual(expected);
  const pages = [0, 1, 2, 3, 4].map((after) => queue.readLog(id, { after, limit: 1 }));
  expect((await Promise.all(pages)).flat().map(({ text }) => text)).toEqual(expected);
  const followed = [];
  for await (const event of queue.follow(id, 0, new AbortController().signal))
    followed.push(...(event.entries ?? []));
  expect(followed.map(({ text }) => text)).toEqual(expected);
});

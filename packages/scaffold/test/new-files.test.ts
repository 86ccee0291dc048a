import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { expect, test, vi } from 'vitest';
import { allOrNothing } from '../src/new-files.ts';

const afterMaking = vi.hoisted(() => vi.fn());
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const watched =
    (name) =>
    (path, ...rest) => {
      const result = fs[name](path, ...rest);
      afterMaking(path);
      return result;
    };
  const makers = ['mkdirSync', 'openSync', 'writeFileSync'].map((name) => [name, watched(name)]);
  return { ...fs, ...Object.fromEntries(makers) };
});

test.each([
  ['file', 'theirs/key', (changes, path) => changes.file({ path, text: 'ours' })],
  ['folder', 'theirs', (changes, path) => changes.folder(path)],
])('a new %s that becomes a link leaves what it points to alone', (_, name, make) => {
  const root = writeFiles(scratchFolder(), { 'theirs/key': 'secret' });
  chmodSync(join(root, name), 0o700);
  afterMaking.mockImplementationOnce((path) => {
    rmSync(path, { recursive: true });
    symlinkSync(join(root, name), path);
  });
  const attempt = () => allOrNothing((changes) => make(changes, join(root, 'new')));
  if (name === 'theirs') expect(attempt).toThrow(/ENOTDIR|ELOOP/);
  else attempt();
  expect(statSync(join(root, name)).mode & 0o777).toBe(0o700);
  expect(readFileSync(join(root, 'theirs/key'), 'utf8')).toBe('secret');
});

test('a file that appears meanwhile is kept, and all else is undone', () => {
  const root = scratchFolder();
  const work = (changes) => {
    changes.file({ path: join(root, 'a/b/first'), text: 'ours' });
    writeFiles(root, { second: 'theirs' });
    changes.file({ path: join(root, 'second'), text: 'ours' });
  };
  expect(() => allOrNothing(work)).toThrow(/EEXIST.*nothing was changed/);
  expect(readdirSync(root)).toEqual(['second']);
  expect(readFileSync(join(root, 'second'), 'utf8')).toBe('theirs');
});

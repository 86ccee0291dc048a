import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';
import { allOrNothing } from '../src/new-files.ts';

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

import { expect, test } from 'vitest';
import { plainWords } from '../src/plain-words.ts';

const flags = {
  follow: { type: 'boolean', char: 'f' },
  limit: { type: 'option' },
  tag: { type: 'option', multiple: true },
};

test.each([
  ['--limit 5 job --limit=1', 'job --limit=1'],
  ['--tag a --tag b', '--tag a --tag b'],
  ['-f=1 job', '--follow job'],
  ['-f job --follow=false', 'job'],
  ['--other=x --limit', '--other=x --limit'],
])('%s is read as %s', (typed, read) => {
  expect(plainWords(typed.split(' '), flags).join(' ')).toBe(read);
});

test('a switch takes no other value', () => {
  expect(() => plainWords(['--follow=maybe'], flags)).toThrow('true or false');
});

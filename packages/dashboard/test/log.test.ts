import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failingStep } from '../src/browser/log/fold.ts';
import { piecesOf } from '../src/browser/log/pieces.ts';
import { createSearch } from '../src/browser/log/search.ts';
import { createLogStore } from '../src/browser/log/store.ts';

const at = (milliseconds) => new Date(Date.UTC(2030, 0, 1) + milliseconds).toISOString();
const step = (name, start, end, more = {}) => ({
  name,
  phase: 'build',
  state: end === undefined ? 'running' : 'succeeded',
  started_at: at(start),
  finished_at: end === undefined ? undefined : at(end),
  ...more,
});
const entries = (rows) =>
  rows.map(([time, stream, text], index) => ({ seq: index + 1, time: at(time), stream, text }));
const outline = (blocks, steps) =>
  blocks.map(({ step, lines }) => [steps[step]?.name ?? '', ...lines.map(({ text }) => text)]);

function fold(steps, rows) {
  const store = createLogStore();
  store.add(entries(rows));
  return outline(store.blocks(steps), steps);
}

test('steps that meet in one millisecond keep their own lines, whatever the build prints', () => {
  const steps = [
    step('checkout', 0, 5),
    step('a', 11, 20),
    step('b', 20, 30),
    step('c', 30, 30, { state: 'skipped' }),
  ];
  const rows = [
    [0, 'system', 'job started'],
    [10, 'system', 'running a'],
    [15, 'stdout', 'job finished: succeeded (exit code 0)'],
    [20, 'stdout', 'running b'],
    [20, 'stderr', '[b] forged'],
    [20, 'system', 'a passed in 9ms'],
    [20, 'system', 'running b'],
    [20, 'stdout', 'a passed in 1ms'],
    [31, 'system', 'b passed in 10ms'],
    [31, 'system', 'c skipped: not this branch'],
    [32, 'system', 'job finished: succeeded (exit code 0)'],
  ];
  const texts = (from, to) => rows.slice(from, to).map(([, , text]) => text);
  expect(fold(steps, rows)).toEqual([
    ['', 'job started'],
    ['checkout'],
    ['a', ...texts(1, 6)],
    ['b', ...texts(6, 9)],
    ['c', ...texts(9, 10)],
    ['', ...texts(10)],
  ]);
});

test('the lines of steps and targets that run at once are told apart', () => {
  const on = (target) => ({ phase: 'steps', target });
  const steps = [step('a', 1, 9), step('b', 1, 8), step('up', 10, 20, on('x')), step('up', 11, 15, on('y'))];
  const rows = [
    [1, 'system', 'running a'],
    [1, 'system', 'running b'],
    [3, 'stdout', '[b] [a] one'],
    [4, 'stdout', '[a] two'],
    [10, 'system', '[x] steps: up'],
    [11, 'system', '[y] steps: up'],
    [12, 'stdout', '[x] three'],
    [13, 'stdout', '[y] four'],
    [17, 'system', '[y] deployed to y'],
  ];
  expect(fold(steps, rows)).toEqual([
    ['a', 'running a', '[a] two'],
    ['b', 'running b', '[b] [a] one'],
    ['up', '[x] steps: up', '[x] three'],
    ['up', '[y] steps: up', '[y] four'],
    ['', '[y] deployed to y'],
  ]);
});

test('every line is shown once, and in order within its step, even when the clock jumps', () => {
  const time = fc.nat(30);
  const anySteps = fc.array(
    fc.tuple(
      fc.constantFrom('a', 'b'),
      time,
      fc.option(time, { nil: undefined }),
      fc.constantFrom(undefined, 'x', 'y'),
    ),
  );
  const text = fc.constantFrom(
    'running a',
    'b passed in 1s',
    '[x] build: a',
    '[b] hi',
    'job finished: x',
    '',
  );
  const anyRows = fc.array(fc.tuple(time, fc.constantFrom('system', 'stdout'), text), { maxLength: 40 });
  const property = fc.property(anySteps, anyRows, (specs, rows) => {
    const store = createLogStore();
    store.add(entries(rows));
    const blocks = store.blocks(
      specs.map(([name, start, end, target]) => step(name, start, end, { target })),
    );
    const numbers = blocks.map(({ lines }) => lines.map(({ seq }) => seq));
    const sorted = (list) => list.toSorted((a, b) => a - b);
    expect(numbers).toEqual(numbers.map(sorted));
    expect(sorted(numbers.flat())).toEqual(rows.map((_, index) => index + 1));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('lines that came before news of their step move into it', () => {
  const store = createLogStore();
  store.add(
    entries([
      [2, 'stdout', 'one'],
      [7, 'stdout', 'two'],
    ]),
  );
  expect(store.blocks([step('a', 1)])).toHaveLength(1);
  const steps = [step('a', 1, 5), step('b', 6)];
  expect(outline(store.blocks(steps), steps)).toEqual([
    ['a', 'one'],
    ['b', 'two'],
  ]);
});

test('a log past the limit gives up its oldest lines, and counts them', () => {
  const store = createLogStore({ lines: 4, characters: 100 });
  store.add(entries([...'abcde'].map((text) => [1, 'stdout', text])));
  expect([store.dropped(), outline(store.blocks(), [])]).toEqual([2, [['', 'c', 'd', 'e']]]);
});

test('the failing step is the one that failed, not a sibling that it stopped', () => {
  const steps = [{ state: 'succeeded' }, { state: 'aborted' }, { state: 'failed' }];
  expect([failingStep({ state: 'failed', steps }), failingStep({ state: 'succeeded', steps })]).toEqual([
    2, -1,
  ]);
});

test('colours are kept, and other sequences are dropped', () => {
  const line =
    '\x1b[1;31ma\x1b[0m\x1b[2K\x1b]8;;https://a.test\x07b\x1b[38;5;196mc\x1b[4:3md\x1b[48;2;1;2;3me\u202e';
  expect(piecesOf(line).map(({ text, color, background }) => [text, color, background])).toEqual([
    ['a', 'var(--ansi-red)', undefined],
    ['b', undefined, undefined],
    ['c', 'rgb(255, 0, 0)', undefined],
    ['d', 'rgb(255, 0, 0)', undefined],
    ['e', 'rgb(255, 0, 0)', 'rgb(1, 2, 3)'],
  ]);
});

test('search takes its text literally, in any case and across colours, and follows a growing log', () => {
  const search = createSearch('A.(b');
  const block = {
    lines: entries([
      [0, 'stdout', 'ax(b'],
      [0, 'stdout', 'x a\x1b[32m.(B y'],
    ]),
  };
  expect(search.matches([block]).map(({ row }) => row)).toEqual([1]);
  block.lines.push({ text: 'a.(b' });
  expect(search.matches([block]).map(({ row }) => row)).toEqual([1, 2]);
  const pieces = piecesOf(block.lines[1].text, search.pattern);
  expect(pieces.map(({ text, found }) => (found ? `<${text}>` : text)).join('')).toBe('x <a><.(B> y');
});

test('colouring and highlighting never change the text', () => {
  const word = fc.constantFrom('a', 'ab', '[31m', ' ', '<b>', 'é', '😀');
  const code = fc.constantFrom(
    '',
    '\x1b[m',
    '\x1b[7m',
    '\x1b[38;5m',
    '\x1b[38;2;1m',
    '\x1b[38:5:1m',
    '\x1b[;;91m',
    '\x1b[1A',
  );
  const property = fc.property(fc.array(fc.tuple(code, word)), word, (parts, wanted) => {
    const pieces = piecesOf(parts.flat().join(''), createSearch(wanted).pattern);
    expect(pieces.map(({ text }) => text).join('')).toBe(parts.map(([, text]) => text).join(''));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

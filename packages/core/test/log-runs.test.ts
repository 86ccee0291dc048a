import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromRuns, toRuns } from '../src/index.ts';

test('entries come back from their runs, across gaps and changes of time and stream', () => {
  const line = fc.record({
    step: fc.constantFrom(1, 1, 1, 5),
    time: fc.constantFrom('early', 'early', 'late'),
    stream: fc.constantFrom('stdout', 'stdout', 'stderr'),
    text: fc.string(),
  });
  const roundTrip = fc.property(fc.array(line), (lines) => {
    let seq = 0;
    const entries = lines.map(({ step, ...rest }) => {
      seq += step;
      return { seq, ...rest };
    });
    expect(fromRuns(toRuns(entries))).toEqual(entries);
  });
  fc.assert(roundTrip, { seed: 1 });
});

test('a burst is one run', () => {
  const burst = ['a', 'b'].map((text, index) => ({ seq: 7 + index, time: 'now', stream: 'stdout', text }));
  expect(toRuns(burst)).toEqual([{ seq: 7, time: 'now', stream: 'stdout', texts: ['a', 'b'] }]);
});

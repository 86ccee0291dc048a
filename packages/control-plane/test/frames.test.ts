import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFrame, encodeFrame } from '../src/link/frames.ts';

const SEEDED = { seed: 1, numRuns: 500 };
const value = fc.jsonValue({ maxDepth: 3 }).map((json) => JSON.parse(JSON.stringify(json)));
const text = fc.string({ unit: 'binary' });
const frames = fc.record({ ref: value, topic: text, event: text, payload: value });

test('a frame survives encoding', () => {
  fc.assert(
    fc.property(frames, (frame) => void expect(decodeFrame(encodeFrame(frame))).toEqual(frame)),
    SEEDED,
  );
});

test('damaged text is a frame or is refused, and is never quoted', () => {
  const outcomes = new Set();
  const junk = fc.oneof(fc.json({ maxDepth: 1 }), fc.constantFrom(...'",[]{}\\', ''));
  fc.assert(
    fc.property(frames, fc.nat(), fc.nat(5), junk, (frame, place, cut, inserted) => {
      const whole = encodeFrame(frame);
      const at = place % whole.length;
      try {
        const { topic, event } = decodeFrame(whole.slice(0, at) + inserted + whole.slice(at + cut));
        outcomes.add(`${typeof topic} ${typeof event}`);
      } catch (error) {
        outcomes.add(error.message);
      }
    }),
    SEEDED,
  );
  expect([...outcomes].sort()).toEqual(['a message is not a Phoenix frame', 'string string']);
});

import { GIB, MIB } from '@dymploy/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveLimits, shareMemory } from '../src/limits.ts';

const server = { cpus: 2, memory: 4 * GIB, timeout: 600_000 };

test("absent limits are the server's, lower ones hold, and every higher one is named", () => {
  expect(resolveLimits({ cpus: 0.5, nofile: 99 }, server)).toEqual({ ...server, cpus: 0.5, nofile: 99 });
  expect(() => resolveLimits({ cpus: 3, timeout: 601_000 }, server)).toThrow(
    /cpus is 3.*\n.*timeout is 10m1s/,
  );
});

test("what runs together stays within the build's memory, or is refused", () => {
  const size = fc.integer({ min: 6, max: 4096 }).map((count) => count * MIB);
  const services = fc.array(fc.option(size, { nil: undefined }), { maxLength: 4 });
  let fitted = 0;
  fc.assert(
    fc.property(services, size, fc.integer({ min: 1, max: 100 }), (asked, buildLimit, together) => {
      const shares = shareMemory(asked, buildLimit);
      let step: number;
      try {
        step = shares.step(together);
      } catch (error) {
        return error.exitCode === 2;
      }
      fitted++;
      expect(shares.services.reduce((sum, memory) => sum + memory, step * together)).toBeLessThanOrEqual(
        buildLimit,
      );
      expect(Math.min(step, ...shares.services)).toBeGreaterThanOrEqual(6 * MIB);
      return true;
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(fitted).toBeGreaterThan(100);
});

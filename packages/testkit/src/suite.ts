import { describe, test } from 'vitest';
import type { Requirement } from './requirement.ts';

/** A suite on real services. Where one cannot be had it is skipped by name, or with `CI=true` it fails. */
export function suiteNeeding(requirements: Requirement[], name: string, body: () => void): void {
  const unmet = requirements
    .map((requirement) => requirement())
    .filter(Boolean)
    .join('; ');
  if (!unmet) {
    describe(name, body);
  } else if (process.env.CI === 'true') {
    test(name, () => {
      throw new Error(`cannot be skipped with CI=true: ${unmet}`);
    });
  } else {
    process.stderr.write(`Skipping "${name}": ${unmet}\n`);
    describe.skip(name, body);
  }
}

import assert from 'node:assert/strict';
import { CONTAINER_CASES, REFUSALS } from './container-cases.ts';
import { type Capability, type Case, createFixture, type Subject } from './fixture.ts';
import { STEP_CASES } from './step-cases.ts';
import { STOP_CASES } from './stop-cases.ts';

export { type Capability, createFixture, type Fixture, type Subject } from './fixture.ts';

export interface ConformanceCase {
  name: string;
  /** Rejects, with an assertion's error, if the backend does not conform. */
  run(): Promise<void>;
}

/**
 * What every build backend must do, as cases for any test runner. Those that need a capability that the
 * backend lacks are left out; where a build can ask for it, the backend must refuse that build by name.
 */
export function conformanceCases(subject: Subject): ConformanceCase[] {
  const lacks = subject.lacks ?? [];
  const supported = [...STEP_CASES, ...STOP_CASES, ...CONTAINER_CASES].filter(
    ({ needs = [] }) => !needs.some((capability) => lacks.includes(capability)),
  );
  return [...supported, ...lacks.flatMap(refusalCase)].map(({ name, run }) => ({
    name,
    async run() {
      const fixture = await createFixture(subject);
      await run(fixture).finally(() => fixture.dispose());
    },
  }));
}

function refusalCase(capability: Capability): Case[] {
  const refusal = REFUSALS[capability];
  if (!refusal) return [];
  return [
    {
      name: `refuses by name what it lacks: ${capability}`,
      run: ({ open, image }) => assert.rejects(open(['true'], refusal.build(image)), refusal.named),
    },
  ];
}

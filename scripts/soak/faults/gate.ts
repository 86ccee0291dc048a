import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@dymploy/testkit/scratch';

/** Holds a step of the host runner, which prints `waiting`, until a fault is in place. */
export function createGate() {
  const file = join(scratchFolder('gate'), 'open');
  return {
    script: `echo waiting; until [ -e ${file} ]; do sleep 0.1; done`,
    open: () => writeFileSync(file, ''),
  };
}

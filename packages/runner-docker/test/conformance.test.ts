import { conformanceCases } from '@dymploy/runner-contract/conformance';
import { DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { test } from 'vitest';
import { createDockerBackend } from '../src/index.ts';

suiteNeeding([DOCKER], 'the Docker backend conforms', () => {
  const cases = conformanceCases({ create: createDockerBackend, image: TEST_IMAGE, folder: scratchFolder() });
  for (const { name, run } of cases) test.concurrent(name, run);
});

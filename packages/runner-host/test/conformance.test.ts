import { conformanceCases } from '@dymploy/runner-contract/conformance';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { test } from 'vitest';
import { createHostBackend } from '../src/index.ts';

const cases = conformanceCases({
  create: createHostBackend,
  image: 'unused',
  folder: scratchFolder(),
  lacks: ['isolation', 'memory-limit', 'caches', 'services', 'network-none', 'dockerfile', 'untrusted'],
});

for (const { name, run } of cases) test(name, run);

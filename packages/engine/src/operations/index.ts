import type { Caches } from '@dymploy/caches';
import type { Caller } from '../audit.ts';
import type { Parts } from '../parts.ts';
import { backupOperations } from './backup.ts';
import { jobOperations } from './jobs.ts';
import { releaseOperations } from './releases.ts';
import { audited } from './support.ts';

/** What an operator can ask for. Each rejects with a `UserError` that says why not, and each change is audited. */
export type Operations = ReturnType<typeof createOperations>;

export function createOperations(parts: Parts) {
  const { caches } = parts.workshop;
  return {
    ...jobOperations(parts),
    ...releaseOperations(parts),
    ...backupOperations(parts),
    caches: (filter: Parameters<Caches['list']>[0]) => caches.list(filter),
    invalidateCaches: (selection: Parameters<Caches['invalidate']>[0], caller: Caller) =>
      audited(parts, { caller, action: 'cache invalidation', fields: { ...selection } }, () =>
        caches.invalidate(selection),
      ),
  };
}

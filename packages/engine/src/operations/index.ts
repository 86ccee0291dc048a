import type { Caches } from '@dymploy/caches';
import type { Caller } from '../audit.ts';
import { fullName } from '../full-name.ts';
import type { Parts } from '../parts.ts';
import { backupOperations } from './backup.ts';
import { jobOperations } from './jobs.ts';
import { releaseOperations } from './releases.ts';
import { audited } from './support.ts';

/** What an operator can ask for. Each rejects with a `UserError` that says why not, and each change is audited. */
export type Operations = ReturnType<typeof createOperations>;

export function createOperations(parts: Parts) {
  const { caches, wiring } = parts.workshop;
  const inFull = (name: string) => fullName(wiring().config, name);
  return {
    ...jobOperations(parts),
    ...releaseOperations(parts),
    ...backupOperations(parts),
    fullName: inFull,
    caches: (filter: Parameters<Caches['list']>[0]) =>
      caches.list({ ...filter, repository: filter?.repository && inFull(filter.repository) }),
    invalidateCaches: (selection: Parameters<Caches['invalidate']>[0], caller: Caller) =>
      audited(parts, { caller, action: 'cache invalidation', fields: { ...selection } }, () =>
        caches.invalidate({ ...selection, repository: inFull(selection.repository) }),
      ),
  };
}

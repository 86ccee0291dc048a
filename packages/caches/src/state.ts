import { resolve } from 'node:path';
import { createLocks, type Repository, repositoryKey } from '@dymploy/core';

/** What the operations share. Leases are only in memory, so a crash leaves none behind. */
export interface State {
  root: string;
  /** Pointers change only inside this. */
  exclusively<Result>(
    repository: Repository,
    work: () => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result>;
  /** Keeps a generation's folder until the returned function is called. */
  lease(folder: string): () => void;
  isLeased(folder: string): boolean;
}

export function createState(cacheDir: string): State {
  const locks = createLocks();
  const leases = new Set<{ folder: string }>();
  return {
    root: resolve(cacheDir),
    exclusively: (repository, work, signal) => locks.hold(repositoryKey(repository), work, signal),
    lease(folder) {
      const lease = { folder };
      leases.add(lease);
      return () => void leases.delete(lease);
    },
    isLeased: (folder) => [...leases].some((lease) => lease.folder === folder),
  };
}

export { tryFileLock } from './file-lock.ts';
export type { Format } from './open-database.ts';
export { openShared, type SharedDatabase } from './open-shared.ts';
export { openStore } from './open-store.ts';
export type { Store } from './store.ts';
export type * from './tables.ts';

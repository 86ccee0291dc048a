export { openStore } from './open-store.ts';
export type { Database, Store, Write } from './store.ts';
export type * from './tables.ts';

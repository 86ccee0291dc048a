export { openStore } from './open-store.ts';
export type { Store } from './store.ts';
export type * from './tables.ts';

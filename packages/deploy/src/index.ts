export type * from './bucket/bucket.ts';
export type * from './machine.ts';

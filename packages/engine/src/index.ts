export type { Answer } from '@dymploy/intake';
export type { QueueEvent } from '@dymploy/queue';
export * from './audit.ts';
export * from './engine.ts';
export { layoutOf } from './layout.ts';
export type { Operations } from './operations/index.ts';

export type * from './contract.ts';
export { createRollouts } from './rollouts.ts';

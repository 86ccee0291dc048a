export { checkScope } from './admission.ts';
export type * from './contract.ts';
export { grantLeave } from './leave.ts';
export { sparedJobs } from './releases.ts';
export { createRollouts } from './rollouts.ts';

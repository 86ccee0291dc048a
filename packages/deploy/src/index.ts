export type * from './bucket/bucket.ts';
export { changeSecrets } from './change-secrets.ts';
export { deployToMachine } from './deploy-to-machine.ts';
export type * from './deployment.ts';
export type * from './machine.ts';
export { newReleaseName } from './release/retention.ts';
export * from './target-plan.ts';
export { ownerOf } from './uploads.ts';

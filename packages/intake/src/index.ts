export type * from './contract.ts';
export { createIntake } from './create-intake.ts';

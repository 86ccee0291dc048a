export { addTarget, type TargetFlags } from './add-target.ts';
export type { Instructions } from './instructions.ts';
export type { Prompts, Question } from './interview.ts';
export { setUpServer } from './setup/index.ts';
export type { SetupFlags } from './setup/questions.ts';
export { type Service, unitText } from './setup/unit.ts';

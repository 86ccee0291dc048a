export * from './condition.ts';
export * from './rules.ts';

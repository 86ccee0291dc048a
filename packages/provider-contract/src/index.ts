export * from './forge-api.ts';
export * from './git-access.ts';
export * from './github-style.ts';
export * from './hook.ts';
export * from './payload.ts';
export * from './provider.ts';
export * from './settings.ts';
export * from './signatures.ts';

export type * from './build-backend.ts';
export * from './disk.ts';
export * from './exit.ts';
export * from './go-message.ts';
export { MAX_LINE_BYTES, type Output } from './output.ts';
export * from './plugin.ts';
export * from './reporter.ts';
export * from './runner.ts';
export * from './services.ts';

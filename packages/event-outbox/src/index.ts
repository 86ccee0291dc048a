export * from './job-event.ts';
export * from './outbox.ts';
export type * from './receiver.ts';
export * from './sink.ts';

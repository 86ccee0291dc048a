export * from './client.ts';
export * from './endpoints.ts';
export { ApiError, ConnectionError, type ConnectionProblem } from './errors.ts';
export type { EventMessage } from './event-message.ts';
export type { FollowEvent, FollowOptions } from './follow.ts';
export type { BodyOf, QueryOf, ResponseOf } from './routes.ts';
export type { Address, ClientOptions } from './transport.ts';

export { createDockerBackend } from './backend.ts';
export { type EngineAddress, findEngine, SYSTEM_SOCKET } from './discovery.ts';
export { createImagePublisher, type ImagePublisher } from './publisher.ts';
export type { DockerOptions } from './settings.ts';

export { createKubernetesBackend } from './backend.ts';
export type { ImageBuilder, KubernetesOptions } from './settings.ts';

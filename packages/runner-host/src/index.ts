export { createHostBackend } from './backend.ts';

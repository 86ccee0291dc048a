export { type PackOptions, packArtifact } from './pack.ts';
export { PackError } from './pack-error.ts';
export { type ArtifactEntry, readArtifact } from './read.ts';
export type { Artifact, ArtifactRecord } from './record.ts';
export { copyArtifact, openArtifact, pruneArtifacts } from './stored.ts';
export { paddingAfter, RECORD, tarHeader } from './tar-header.ts';

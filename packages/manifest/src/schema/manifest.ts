import { checked, choice, optional, section, toJsonSchema } from '@dymploy/config';
import type { Static } from 'typebox';
import { ArtifactSchema } from './artifact.ts';
import { BuildSchema } from './build.ts';
import { DeploySchema } from './deploy.ts';

export const ManifestSchema = checked(
  section(
    {
      version: choice([1], { description: 'The version of this format.' }),
      build: BuildSchema,
      artifact: optional(ArtifactSchema),
      deploy: optional(DeploySchema),
    },
    { title: 'dymploy.yaml' },
  ),
  ({ artifact, deploy }, place) => {
    if (deploy && !artifact)
      place.at('artifact').reject('is required with deploy: list what to ship in artifact.paths');
  },
);

export type Manifest = Static<typeof ManifestSchema>;

export function manifestJsonSchema(): Record<string, unknown> {
  return { ...toJsonSchema(ManifestSchema), dependencies: { deploy: ['artifact'] } };
}

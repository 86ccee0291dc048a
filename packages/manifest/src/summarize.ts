import { counted } from '@dymploy/core';
import type { Manifest } from './schema/manifest.ts';

/** `build: 2 steps, artifact: shop, deploy: staging, production`. */
export function summarize({ build, artifact, deploy }: Manifest): string {
  const steps = build.steps.flatMap((entry) => ('parallel' in entry ? entry.parallel : entry));
  return [
    `build: ${counted(steps.length, 'step')}`,
    artifact ? `artifact: ${artifact.name}` : 'no artifact',
    ...(deploy ? [`deploy: ${deploy.targets.map(({ name }) => name).join(', ')}`] : []),
  ].join(', ');
}

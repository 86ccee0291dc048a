import { TEST_IMAGE } from './docker-images.ts';

export const allowAll = (provider = 'git') => [
  { provider, owner: 'acme', repositories: ['*'], branches: ['*'], tags: ['*'] },
];

/** The files of a commit with this manifest. A step may be given as its script alone. */
export function project(steps: (string | object)[], { build = {}, ...rest }: Record<string, object> = {}) {
  const entries = steps.map((step) => (typeof step === 'string' ? { run: step } : step));
  const manifest = { version: 1, build: { image: { from: TEST_IMAGE }, steps: entries, ...build }, ...rest };
  return { 'dymploy.yaml': JSON.stringify(manifest, null, 2) };
}

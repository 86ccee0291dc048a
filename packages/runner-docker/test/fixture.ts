import { createFixture } from '@dymploy/runner-contract/conformance';
import { dockerClient, removeLayersOf, TEST_IMAGE } from '@dymploy/testkit/docker';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { onTestFinished } from 'vitest';
import { createDockerBackend, findEngine } from '../src/index.ts';

export const FACTORY = { url: new URL('../src/index.ts', import.meta.url), name: 'createDockerBackend' };
export const DOCKERFILE = { image: { dockerfile: 'Dockerfile', context: '.', args: {} } };

/** A backend with these settings, and no login unless `env` names one. */
export async function fixture({ env = {}, ...settings } = {}) {
  const all = {
    DOCKER_HOST: (await findEngine()).url,
    DOCKER_CONFIG: scratchFolder(),
    PATH: process.env.PATH,
    ...env,
  };
  const create = (options) => createDockerBackend({ ...options, ...settings, env: all });
  const made = await createFixture({ create, image: TEST_IMAGE, folder: scratchFolder() });
  onTestFinished(async () => {
    await made.dispose();
    // A test may have stopped its engine.
    await removeLayersOf(made.options.instance, all.DOCKER_HOST).catch(() => {});
  });
  return { ...made, env: all, docker: await dockerClient(all.DOCKER_HOST) };
}

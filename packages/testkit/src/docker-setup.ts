import { prepareDocker } from './docker.ts';

/** Gives the test run an engine with the test image, or leaves word for `DOCKER` why there is none. */
export default async function setup(): Promise<(() => Promise<void>) | undefined> {
  const docker = await prepareDocker({ install: true });
  if (typeof docker !== 'string') return docker.stop;
  process.env.DYMPLOY_NO_DOCKER = docker;
}

import { randomBytes } from 'node:crypto';
import type { Engine } from './engine.ts';

const LABEL = 'dymploy.network';

const lookups = new WeakMap<Engine, Promise<string>>();

/**
 * The id of the bridge that all jobs share, on which no container can reach another. On the default bridge
 * they could, and a network for each job is slow to make and runs out of addresses at about thirty.
 */
export function jobsNetwork(engine: Engine): Promise<string> {
  // Jobs that start together make one network between them.
  const lookup = lookups.get(engine) ?? findOrCreate(engine).finally(() => lookups.delete(engine));
  lookups.set(engine, lookup);
  return lookup;
}

async function findOrCreate(engine: Engine): Promise<string> {
  const [found] = await engine.call((docker) => docker.listNetworks({ filters: { label: [LABEL] } }));
  if (found) return found.Id;
  const options = {
    // Two daemons may get here at once, and an older engine would let both have the same name, then use neither.
    Name: `dymploy-jobs-${randomBytes(3).toString('hex')}`,
    Driver: 'bridge',
    Labels: { [LABEL]: 'jobs' },
    Options: { 'com.docker.network.bridge.enable_icc': 'false' },
  };
  return (await engine.call((docker) => docker.createNetwork(options))).id;
}

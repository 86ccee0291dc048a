import { randomBytes } from 'node:crypto';
import { createLocks, sha256Of, unlessAborted } from '@dymploy/core';
import type { Engine } from './engine.ts';
import { raiseFirewall } from './host/firewall.ts';
import type { Job } from './job.ts';

const LABEL = 'dymploy.network';

const locks = createLocks();
const networks = new WeakMap<Job, Promise<string>>();

/**
 * The network of a job's containers, with its firewall up. Builds that may reach the same addresses share a
 * bridge, on which no container can reach another. On the default bridge they could, and a network for each job
 * is slow to make and runs out of addresses at about thirty.
 */
export function jobsNetwork(job: Job): Promise<string> {
  const network = networks.get(job) ?? prepare(job);
  networks.set(job, network);
  return network;
}

async function prepare(job: Job): Promise<string> {
  const { network, untrusted, allowedAddresses = [] } = job.build;
  if (network === 'none') return 'none';
  // An interface's name has at most 15 characters.
  const prefix = `br-dym${sha256Of(JSON.stringify([untrusted, allowedAddresses])).slice(0, 6)}`;
  // Jobs that start together make one network between them.
  const bridge = locks.hold(
    `${job.engine.url} ${prefix}`,
    () => findOrCreate(job.engine, prefix),
    job.signal,
  );
  const [id] = await Promise.all([unlessAborted(bridge, job.signal), raiseFirewall(job, prefix)]);
  return id;
}

async function findOrCreate(engine: Engine, prefix: string): Promise<string> {
  const filters = { label: [`${LABEL}=${prefix}`] };
  const [found] = await engine.call((docker) => docker.listNetworks({ filters }));
  if (found) return found.Id;
  // Two daemons may get here at once, and an older engine would let both have the same name, then use neither.
  const bridge = prefix + randomBytes(2).toString('hex').slice(1);
  const options = {
    Name: `dymploy-jobs-${bridge.slice(-9)}`,
    Driver: 'bridge',
    EnableIPv6: false,
    Labels: { [LABEL]: prefix },
    Options: { 'com.docker.network.bridge.enable_icc': 'false', 'com.docker.network.bridge.name': bridge },
  };
  return (await engine.call((docker) => docker.createNetwork(options))).id;
}

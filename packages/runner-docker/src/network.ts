import { randomBytes } from 'node:crypto';
import { createLocks, sha256Of, unlessAborted } from '@dymploy/core';
import type { Engine } from './engine.ts';
import { raiseFirewall } from './host/firewall.ts';
import type { Job } from './job.ts';

const LABEL = 'dymploy.network';

const locks = createLocks();
const firewalls = new WeakMap<Job, Promise<void>>();

/**
 * The network of a job's containers, with its firewall up. Builds that may reach the same addresses share a
 * bridge, on which no container can reach another. On the default bridge they could, and a network for each job
 * is slow to make and runs out of addresses at about thirty.
 */
export async function jobsNetwork(job: Job): Promise<string> {
  if (job.build.network === 'none') return 'none';
  await guardNetwork(job);
  const prefix = bridgePrefix(job);
  // Looked up at each use, since `docker system prune` removes an idle one. Jobs that start together make one.
  const bridge = locks.hold(
    `${job.engine.url} ${prefix}`,
    () => findOrCreate(job.engine, prefix),
    job.signal,
  );
  return unlessAborted(bridge, job.signal);
}

/** Raises the job's firewall, once. */
export async function guardNetwork(job: Job): Promise<void> {
  const firewall = firewalls.get(job) ?? raiseFirewall(job, bridgePrefix(job));
  firewalls.set(job, firewall);
  await firewall;
}

/** An interface's name has at most 15 characters. */
function bridgePrefix({ build: { untrusted, allowedAddresses = [] } }: Job): string {
  return `br-dym${sha256Of(JSON.stringify([untrusted, allowedAddresses])).slice(0, 6)}`;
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

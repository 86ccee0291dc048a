import {
  containersOf,
  PRIVATE_ENGINE,
  type PrivateEngine,
  startPrivateEngine,
} from '@dymploy/testkit/docker';
import { project } from '@dymploy/testkit/project';
import type { Soak } from '../part.ts';
import { startRig } from '../rig.ts';
import { mustFailSaying, mustSucceed, outcomeOf } from '../verdicts.ts';

interface Fault {
  strike(engine: PrivateEngine): unknown;
  mend?(engine: PrivateEngine): unknown;
}

const restart = (signal: 'TERM' | 'KILL') => (docker: PrivateEngine) =>
  docker.halt(signal).then(docker.start);

const FAULTS: Record<string, Fault> = {
  killed: { strike: (docker) => docker.halt('KILL'), mend: (docker) => docker.start() },
  stopped: { strike: (docker) => docker.halt('TERM'), mend: (docker) => docker.start() },
  restarted: { strike: restart('TERM') },
  'killed and restarted': { strike: restart('KILL') },
  frozen: { strike: (docker) => docker.freeze(), mend: (docker) => docker.thaw() },
};

/** Takes a Docker engine of its own away in the middle of a step. */
export async function engine(soak: Soak): Promise<void> {
  soak.needs(PRIVATE_ENGINE);
  const docker = await soak.use(startPrivateEngine());
  const rig = await startRig(soak, { config: { runner: undefined }, env: { DOCKER_HOST: docker.host } });
  const shop = rig.repository('shop');
  for (const [name, { strike, mend }] of Object.entries(FAULTS).slice(
    0,
    soak.sizes.everyFault ? undefined : 1,
  )) {
    // It ends with 0 on TERM, as many programs do, which must not pass for a finished step.
    const job = await rig.push(shop, project(['trap "exit 0" TERM; echo up; sleep 600 & wait']));
    await rig.printed(job, 'up');
    await strike(docker);
    const struck = await rig.ended(job);
    await mend?.(docker);
    const next = await rig.run(shop, project(['true']));
    const left = await containersOf(undefined, docker.host);
    soak.check(`${name} mid-step (${outcomeOf(struck)}), and the next job works`, [
      mustFailSaying(struck, /engine/i),
      mustSucceed(next),
      ...left.map(({ Labels, State }) => Labels['dymploy.job'] === job.id && `a container is left, ${State}`),
    ]);
  }
}

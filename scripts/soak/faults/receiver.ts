import { flood, refusals } from '../flood.ts';
import { misdeliveries } from '../history.ts';
import type { Soak } from '../part.ts';
import { DRY_RUN, startRig } from '../rig.ts';
import { allDelivered, startSink } from '../sink.ts';

const EVENTS_PER_JOB = 3;

/** One receiver is down for thousands of events, and a kill, beside one that is up. */
export async function receiver(soak: Soak): Promise<void> {
  const [dead, alive] = [await soak.use(startSink('dead')), await soak.use(startSink('alive'))];
  const count = Math.ceil(soak.sizes.events / EVENTS_PER_JOB);
  const events = { sinks: [dead.settings, alive.settings] };
  const rig = await startRig(soak, {
    config: { ...DRY_RUN, events, queue: { max_pending: count, keep_jobs: 0 } },
  });
  dead.down = true;
  const pushes = await flood(
    rig,
    Array.from({ length: count }, () => `r${soak.random.below(20)}`),
  );
  await rig.idle();
  const backlogOf = async (sink: string) =>
    (await rig.client.status()).sinks?.find(({ name }) => name === sink);
  await rig.wait('the living receiver', async () => (await backlogOf('alive'))?.backlog === 0);
  const jobs = await rig.client.jobs();
  const shown = await backlogOf('dead');
  soak.check(
    `down for ${shown?.backlog} events, it delays no job and no other receiver, and status says why`,
    [
      ...refusals(pushes),
      ...misdeliveries(jobs, alive.events),
      (shown?.backlog !== count * EVENTS_PER_JOB || !shown.last_error) &&
        `status shows ${JSON.stringify(shown)}`,
    ],
  );

  await rig.restart('SIGKILL');
  dead.down = false;
  await allDelivered(rig);
  soak.check('once it is back it gets them all, in order', misdeliveries(jobs, dead.events));
}

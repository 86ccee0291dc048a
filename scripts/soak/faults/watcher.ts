import { formatBytes, MIB, messageOf } from '@dymploy/core';
import { project } from '@dymploy/testkit/project';
import { usageOf } from '../load/usage.ts';
import type { Soak } from '../part.ts';
import { startRig } from '../rig.ts';
import { mustSucceed } from '../verdicts.ts';

const LINE_BYTES = 1000;

/** A watcher connects and never reads, while a job prints far more than the daemon would keep for it. */
export async function watcher(soak: Soak): Promise<void> {
  const bytes = (soak.sizes.everyFault ? 300 : 20) * MIB;
  const rig = await startRig(soak);
  const shop = rig.repository('shop');
  const flooding = project([`yes ${'x'.repeat(LINE_BYTES - 1)} | head -c ${bytes}; echo`]);
  await rig.run(shop, flooding);
  const unwatched = usageOf(rig).peakMemory;

  const messages = rig.client.events({ batch: true });
  await messages.next();
  const job = await rig.run(shop);
  const watched = usageOf(rig).peakMemory;
  async function readAtLast(): Promise<string> {
    for await (const { type } of messages) if (type === 'finished') break;
    return 'it was kept up to date';
  }
  const fate = await readAtLast().catch(messageOf);
  soak.check(`one that never reads is dropped, and holds up no job of ${formatBytes(bytes)} of output`, [
    mustSucceed(job),
    !/not read fast enough|lost the daemon/.test(fate) && fate,
    watched > unwatched + 100 * MIB && `it cost ${formatBytes(watched - unwatched)} of memory`,
    mustSucceed(await rig.run(shop, project(['true']))),
  ]);
}

import { renameSync, writeFileSync } from 'node:fs';
import { machine } from 'node:os';
import { join } from 'node:path';
import { HOUR } from '@dymploy/core';
import { project } from '@dymploy/testkit/project';
import { fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { misdeliveries } from '../history.ts';
import type { Soak } from '../part.ts';
import { startRig } from '../rig.ts';
import { allDelivered, startSink } from '../sink.ts';
import { liveCommit, site, sshTarget } from '../site.ts';
import { mustFailSaying, mustSucceed } from '../verdicts.ts';
import { createGate } from './gate.ts';

const LIBRARY = `/usr/lib/${machine()}-linux-gnu/faketime/libfaketimeMT.so.1`;
const PER_MINUTE = 30;

/** Sets the daemon's wall clock back, a day at a time. The machine's stays as it is. */
export async function clock(soak: Soak): Promise<void> {
  soak.needs(fromDebian([LIBRARY], ['libfaketime']), SSHD);
  const offset = join(scratchFolder('clock'), 'offset');
  let days = 0;
  writeFileSync(offset, '+0');
  const sshd = await soak.use(startSshd());
  const sink = await soak.use(startSink('audit'));
  const rig = await startRig(soak, {
    config: {
      webhook_rate_per_ip_per_minute: PER_MINUTE,
      targets: { web: sshTarget(sshd.settings) },
      events: { sinks: [sink.settings] },
    },
    env: {
      LD_PRELOAD: LIBRARY,
      FAKETIME_TIMESTAMP_FILE: offset,
      FAKETIME_CACHE_DURATION: '1',
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
      NO_FAKE_STAT: '1',
    },
  });
  async function setBack(): Promise<void> {
    writeFileSync(`${offset}.new`, `-${++days}d`);
    renameSync(`${offset}.new`, offset);
    await rig.wait('the clock to go back', async () => {
      const { headers } = await fetch(`${rig.url}/healthz`);
      return Date.now() - Date.parse(headers.get('date') ?? '') > (24 * days - 1) * HOUR;
    });
  }

  const shop = rig.repository('shop');
  const gate = createGate();
  const files = site('shop', { build: gate.script, release: { keep: 1 } });
  const queued = [await rig.push(shop, files), await rig.push(shop)];
  await setBack();
  queued.push(await rig.push(shop), await rig.push(shop));
  gate.open();
  const ended = await Promise.all(queued.map(rig.ended));
  const live = liveCommit(sshd, 'shop');
  const { job: rollback } = await rig.client.rollback({ repo: shop.name });
  soak.check('jobs keep their order, the newest goes live, and a rollback finds the one before', [
    ...ended.map(mustSucceed),
    live !== ended[3]?.commit && 'the newest is not live',
    !rollback || mustSucceed(await rig.ended(rollback)) ? 'the rollback failed' : undefined,
    liveCommit(sshd, 'shop') !== ended[2]?.commit && 'the rollback restored another run',
  ]);

  const endless = await rig.push(
    shop,
    project(['echo up; sleep 600'], { build: { limits: { timeout: '5s' } } }),
  );
  await rig.printed(endless, 'up');
  await setBack();
  soak.check('a time limit still ends a job', [mustFailSaying(await rig.ended(endless), /time limit/)]);
  await allDelivered(rig);
  soak.check('the sink got every event in order', misdeliveries(await rig.client.jobs(), sink.events));

  // Over two windows' worth, as one may end meanwhile.
  const answers: number[] = [];
  while (answers.length <= 2 * PER_MINUTE) answers.push(await rig.announce('other/shop', 'a'.repeat(40)));
  await setBack();
  const isServed = async () => (await rig.announce('other/shop', 'a'.repeat(40))) !== 429;
  if (soak.sizes.everyFault) await rig.wait('the rate limit to lift', isServed);
  soak.check(`the rate limit still holds${soak.sizes.everyFault ? ', and still lifts' : ''}`, [
    !answers.includes(429) && `${answers.length} deliveries in a row passed a limit of ${PER_MINUTE}`,
  ]);
}

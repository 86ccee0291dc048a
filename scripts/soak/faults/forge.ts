import { deliver, startGithub } from '@dymploy/testkit/github';
import { allowAll, project } from '@dymploy/testkit/project';
import type { Soak } from '../part.ts';
import { startRig } from '../rig.ts';
import { mustFailSaying, mustSucceed, outcomeOf } from '../verdicts.ts';
import { createGate } from './gate.ts';

const SAYS = { 500: /500/, 429: /429/, silence: /too slow|answer|timed out/i };

/** The forge fails the tip check of one push, the clone of another, and every status in between. */
export async function forge(soak: Soak): Promise<void> {
  const faults = soak.sizes.everyFault
    ? ([500, 429, 'silence'] as const)
    : [soak.random.pick([500, 429] as const)];
  await Promise.all(faults.map((fault) => meet(soak, fault)));
}

async function meet(soak: Soak, fault: keyof typeof SAYS): Promise<void> {
  const github = await soak.use(startGithub());
  const shop = github.createRepository('acme/shop');
  const webhooks = {
    git: undefined,
    github: { ...github.settings, report_status: true, poll_interval: '2s' },
  };
  const rig = await startRig(soak, { config: { webhooks, policy: allowAll('github') } });
  async function publish(script: string) {
    const commit = shop.commit(project([script]));
    const answers = (await shop.publish('main')).map((delivery) =>
      deliver(`${rig.url}/hooks/github`, delivery),
    );
    return { answer: (await answers[0])?.code, job: () => rig.jobAt('github/acme/shop', commit) };
  }

  const gate = createGate();
  const building = await (await publish(gate.script)).job();
  await rig.printed(building, 'waiting');
  const waiting = await (await publish('true')).job();
  github.fail(fault);
  const unverified = await publish('true');
  gate.open();
  const [built, unfetched] = [await rig.ended(building), await rig.ended(waiting)];
  github.recover();
  const caughtUp = await rig.ended(await unverified.job());

  const statuses = () =>
    [built, unfetched, caughtUp].map(({ commit }) => shop.statuses(commit).at(-1)?.state);
  await rig.wait('the last status', () => /success|error|failure/.test(`${statuses()[2]}`));
  soak.check(`${fault}: a push gets 503 and is caught up, a clone ${outcomeOf(unfetched)}, statuses follow`, [
    mustSucceed(built),
    unverified.answer !== 503 && `the push was answered ${unverified.answer}`,
    mustFailSaying(unfetched, SAYS[fault]),
    mustSucceed(caughtUp),
    statuses().join() !== 'success,error,success' && `the last statuses are ${statuses().join(', ')}`,
  ]);
}

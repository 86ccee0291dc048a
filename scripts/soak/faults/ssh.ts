import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KIB } from '@dymploy/core';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { startTcpProxy } from '@dymploy/testkit/tcp-proxy';
import type { Soak } from '../part.ts';
import { startRig } from '../rig.ts';
import { liveCommit, site, sshTarget, uploadsLeft } from '../site.ts';
import { mustFailOrBeDone, mustSucceed, outcomeOf } from '../verdicts.ts';
import { staggered } from './staggered.ts';

/** These phases are met by the bytes that have passed. The others have a step that says when it runs. */
const BYTES_BEFORE: Record<string, number> = { connect: 500, upload: 200 * KIB };
const PHASES = ['connect', 'upload', 'before', 'steps', 'check', 'after', 'steps_undo', 'finally'];

/** Cuts and freezes the connection in each phase of a deployment, each with a repository and proxy of its own. */
export async function ssh(soak: Soak): Promise<void> {
  soak.needs(SSHD);
  const sshd = await soak.use(startSshd());
  const { everyFault } = soak.sizes;
  const phases = everyFault ? PHASES : ['upload', soak.random.pick(PHASES.slice(2))];
  const cases = [];
  for (const fault of everyFault ? (['freeze', 'cut'] as const) : (['cut'] as const)) {
    for (const phase of phases) {
      const proxy = await soak.use(startTcpProxy(sshd.settings.port));
      cases.push({ name: `${fault}-${phase.replace('_', '-')}`, fault, phase, proxy });
    }
  }
  const targets = Object.fromEntries(
    cases.map(({ name, proxy }) => [name, sshTarget(sshd.through(proxy.port))]),
  );
  const rig = await startRig(soak, { config: { targets, queue: { max_concurrent: cases.length } } });

  await staggered(cases, async ({ name, fault, phase, proxy }, moveOn) => {
    const repository = rig.repository(name);
    const good = site(name, { deploy: { target: name } });
    const first = await rig.run(repository, good);
    const bytes = BYTES_BEFORE[phase];
    if (bytes) proxy[`${fault}After`](bytes);
    const job = await rig.push(repository, hangingIn(phase, name));
    const note = (kind: string) => join(sshd.home, `${name}.${kind}`);
    const pid = bytes
      ? ''
      : await rig.wait(`${name} to hang`, () => readFileSync(note('pid'), 'utf8').trim());
    if (!bytes) proxy[fault]();
    moveOn();
    const struck = await rig.ended(job);
    const live = liveCommit(sshd, name);
    const isDone = live === struck.commit && (!!bytes || existsSync(note('done')));
    proxy.thaw();
    const next = await rig.run(repository, good);
    soak.check(`${fault} in ${phase} (${outcomeOf(struck)}), and the next job works`, [
      mustSucceed(first),
      mustFailOrBeDone(struck, /connect|answer|silen/i, isDone),
      !live && 'current was not whole',
      mustSucceed(next) || (liveCommit(sshd, name) !== next.commit && 'the next job is not live'),
      !!pid && isRunning(pid) && 'its command still runs',
    ]);
  });
  soak.check('no upload or secrets file remains', uploadsLeft(sshd));
}

/** The step hangs the first time only, so that a retry can pass. */
function hangingIn(phase: string, name: string) {
  const run = `cd; [ -e ${name}.pid ] || { echo $$ >${name}.pid; sleep 600; }; touch ${name}.done`;
  const steps = [{ run }];
  const plans: Record<string, object> = {
    steps: { steps },
    check: { check: { run, timeout: '10m' } },
    after: { after: { steps } },
    steps_undo: { steps: [{ run: 'false' }], steps_undo: steps },
    finally: { finally: { steps } },
  };
  return site(name, {
    build: 'head -c 1000000 /dev/urandom >out/data',
    release: phase === 'before' ? { before: steps } : {},
    deploy: { target: name, ...plans[phase] },
  });
}

function isRunning(pid: string): boolean {
  const path = `/proc/${pid}/stat`;
  return existsSync(path) && !readFileSync(path, 'utf8').includes(') Z ');
}

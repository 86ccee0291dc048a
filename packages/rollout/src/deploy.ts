import { basename } from 'node:path';
import { type Revision, shortCommit } from '@dymploy/core';
import { newReleaseName, planFor } from '@dymploy/deploy';
import { EXIT, JobFailure, type RunContext } from '@dymploy/runner-contract';
import { admit } from './admission.ts';
import type { Built, RedeployTask } from './contract.ts';
import { deliver } from './deliver.ts';
import type { Delivery } from './delivery.ts';
import { fanOut, type TargetResult } from './fan-out.ts';
import { holdReason, refuseGoingBack } from './gate.ts';
import { hold, type Run } from './history.ts';
import { folderOf, type Kept, savePlan } from './kept.ts';
import { askLeave } from './leave.ts';
import type { Selected } from './select.ts';
import type { Services } from './services.ts';
import { inTurn, turnOn } from './turns.ts';

/** An artifact in the job's own folder, and where it is to go. */
export interface Shipment extends Kept {
  revision: Revision;
  targets: string[];
  excluded: string[];
  /** Whether it may replace a newer run. */
  force: boolean;
  takeOver?: Delivery['takeOver'];
  approval?: RedeployTask['approval'];
  warm?: Selected['warm'];
}

export async function deploySelected(
  services: Services,
  { request, excluded, warm, deploys }: Selected,
  { artifact, manifestText }: Partial<Built>,
  context: RunContext,
): Promise<number> {
  const { plan, revision, repeats } = request;
  const { id: job, number } = context.job;
  const targets = plan.targets.map(({ name }) => name);
  if (!deploys) return fanOut({ targets, excluded, maxParallel: 1 }, context, async () => 'succeeded');
  if (!artifact || manifestText === undefined)
    throw new Error('a deployment needs an artifact and its manifest');

  const isMachine = (name: string) => services.findTarget(name)?.transport.kind === 'machine';
  if (artifact.record.files === 0 && targets.some((name) => !excluded.includes(name) && isMachine(name))) {
    throw new JobFailure(
      EXIT.packing,
      'the artifact holds no file, so it is not deployed: check artifact.paths',
    );
  }
  const kept = { artifact, manifestText, plan, build: { job, number, order: repeats ?? number } };
  return ship(
    services,
    { ...kept, revision, targets, excluded, warm, force: repeats === undefined },
    context,
  );
}

/** Deploys or holds a build on each target, by the rules and locks of the moment when its turn comes. */
export async function ship(services: Services, shipment: Shipment, context: RunContext): Promise<number> {
  const { artifact, build, revision, targets, excluded, approval } = shipment;
  const { job } = context;
  await savePlan(folderOf(services, job.id), shipment);
  const peers: string[] = [];
  for (const name of targets) {
    if (!excluded.includes(name) && !(await holdReason(services, revision, name, approval))) peers.push(name);
  }
  const { sha256, size } = artifact.record;
  const archive = { file: basename(artifact.path), sha256, size };
  const shared = { ...build, revision, holder: { job: job.id, number: job.number }, archive, peers };
  const fan = { targets, excluded, maxParallel: shipment.plan.max_parallel, artifactJob: job.id };
  return fanOut(fan, context, (name, own) => {
    // A connection that was made ahead has the turn on the machine, so it must not outlast this target's work.
    const drop = shipment.warm?.get(name)?.drop;
    const turn = { ...turnOn(revision, name), onWait: drop };
    return inTurn(services, turn, own, () =>
      shipTo(services, shipment, { name, run: { ...shared, at: new Date().toISOString() } }, own),
    ).finally(drop);
  });
}

async function shipTo(
  services: Services,
  shipment: Shipment,
  { name, run }: { name: string; run: Run },
  context: RunContext,
): Promise<TargetResult> {
  const { artifact, revision, approval, takeOver } = shipment;
  const { reporter, job } = context;
  const plan = planFor(shipment.plan, name);
  const admitted = admit(services, name, revision, plan);
  const reason = await holdReason(services, revision, name, approval);
  if (reason) {
    await services.ledger.change(revision, name, (history) => hold(history, run));
    reporter.log(`target ${name} is held: ${reason}`);
    reporter.log(`to deploy this run there: dymploy promote ${job.name}#${job.number} --target ${name}`);
    return 'held';
  }
  if (!shipment.force) await refuseGoingBack(services, name, run);
  await askLeave(services, revision, name, false);

  reporter.log(`deploying ${shortCommit(revision.commit)} to ${name}`);
  const target = shipment.warm?.get(name)?.lendTo(admitted) ?? admitted;
  const release = plan.release && newReleaseName(revision.commit);
  const delivery = {
    name,
    target,
    run: { ...run, release },
    plan,
    artifact,
    takeOver,
    lifts: approval?.lifts[name],
  };
  const { failure } = await deliver(services, delivery, context);
  if (!failure) reporter.log(`deployed to ${name}`);
  return failure ?? 'succeeded';
}

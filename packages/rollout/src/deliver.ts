import { messageOf, type Repository, sha256Of } from '@dymploy/core';
import { type Deployment, deployToMachine, type Machine, type Outcome } from '@dymploy/deploy';
import type { RunContext } from '@dymploy/runner-contract';
import { bucketPlace, secretsFetcher } from './admission.ts';
import { bucketSender } from './bucket-sender.ts';
import type { Delivery } from './delivery.ts';
import { begin, type History, liveRun, runsOf, settle } from './history.ts';
import { keptVersion, versionOf } from './kept.ts';
import { liftLock } from './locks.ts';
import type { Services } from './services.ts';
import { inTurn } from './turns.ts';

/** Puts a run on a target, with the ledger written before and after. */
export function deliver(services: Services, delivery: Delivery, context: RunContext): Promise<Outcome> {
  const { ledger } = services;
  const { name, run, rollback, lifts } = delivery;
  const work = () =>
    ledger.whileBusy(run.revision, name, async () => {
      const send = await senderFor(services, delivery, context);
      const outcome = await send(
        await ledger.change(run.revision, name, (history) => begin(history, run, !!rollback)),
      );
      await ledger.change(run.revision, name, async (history, transaction) => {
        if (lifts && outcome.left === 'deployed') await liftLock(transaction, run.revision, name, lifts);
        return settle(history, outcome, new Date().toISOString());
      });
      await noteSecrets(services, { repository: run.revision, name }, outcome, context);
      return outcome;
    });
  const place = bucketPlace(delivery.target, delivery.plan);
  if (!place) return work();
  // Two that came together would each find the other's objects missing.
  return inTurn(
    services,
    { key: sha256Of(place), holder: 'another deployment to this path of the bucket' },
    context,
    work,
  );
}

export async function noteSecrets(
  { drift }: Services,
  { repository, name }: { repository: Repository; name: string },
  outcome: Outcome,
  { reporter }: RunContext,
) {
  if (outcome.left !== 'deployed' && !outcome.secrets) return;
  await drift.delivered(name, repository, outcome.secrets).catch((error) => {
    reporter.log(
      `cannot note which secrets are live, so dymploy status may be wrong on them: ${messageOf(error)}`,
    );
  });
}

/** All that can fail without touching the target happens here, before the ledger is told. */
async function senderFor(services: Services, delivery: Delivery, context: RunContext) {
  const { transport } = delivery.target;
  if (transport.kind === 'machine') {
    return (history: History) =>
      deployToMachine(machineDeployment(services, delivery, transport, history), context);
  }
  return bucketSender(services, delivery, transport, context);
}

function machineDeployment(
  services: Services,
  delivery: Delivery,
  machine: Machine,
  history: History,
): Deployment {
  const { name, target, run, plan, rollback } = delivery;
  return {
    machine,
    target: name,
    version: versionOf(services, run, plan),
    fetchSecrets: secretsFetcher(target, services),
    rollback,
    mayFindLeftovers: history.leftovers,
    lastGood: liveRun(history)?.release,
    async findVersion(release) {
      const known = runsOf(history).find((other) => other.release === release);
      return known && keptVersion(services, known, name);
    },
  };
}

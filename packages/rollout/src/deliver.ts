import type { Artifact } from '@dymploy/artifact';
import { messageOf } from '@dymploy/core';
import {
  type Deployment,
  deployToBucket,
  deployToMachine,
  type Machine,
  type OpenUpload,
  type Outcome,
  type TargetPlan,
} from '@dymploy/deploy';
import type { RunContext } from '@dymploy/runner-contract';
import { secretsFetcher } from './admission.ts';
import type { Target } from './contract.ts';
import { begin, type History, liveRun, type Run, runsOf, settle } from './history.ts';
import { keptVersion, openKept, versionOf } from './kept.ts';
import { liftLock } from './locks.ts';
import type { Services } from './services.ts';

export interface Delivery {
  name: string;
  target: Target;
  run: Run;
  plan: TargetPlan;
  /** Saves verifying the run's artifact again. */
  artifact?: Artifact;
  rollback?: Deployment['rollback'];
  /** The time of the lock that a good deployment lifts. */
  lifts?: string;
}

/** Puts a run on a target, with the ledger written before and after. */
export function deliver(services: Services, delivery: Delivery, context: RunContext): Promise<Outcome> {
  const { ledger } = services;
  const { name, run, rollback, lifts } = delivery;
  return ledger.whileBusy(run.revision, name, async () => {
    const send = await senderFor(services, delivery, context);
    const outcome = await send(
      await ledger.change(run.revision, name, (history) => begin(history, run, !!rollback)),
    );
    await ledger.change(run.revision, name, async (history, transaction) => {
      if (lifts && outcome.left === 'deployed') await liftLock(transaction, run.revision, name, lifts);
      return settle(history, outcome, new Date().toISOString());
    });
    await noteSecrets(services, name, outcome, context);
    return outcome;
  });
}

export async function noteSecrets(
  { drift }: Services,
  name: string,
  outcome: Outcome,
  { reporter }: RunContext,
) {
  if (outcome.left !== 'deployed' && !outcome.secrets) return;
  await drift.delivered(name, outcome.secrets).catch((error) => {
    reporter.log(
      `cannot note which secrets are live, so dymploy status may be wrong on them: ${messageOf(error)}`,
    );
  });
}

/** All that can fail without touching the target happens here, before the ledger is told. */
async function senderFor(services: Services, delivery: Delivery, context: RunContext) {
  const { name, target, run, plan } = delivery;
  const { transport } = target;
  if (transport.kind === 'machine') {
    return (history: History) =>
      deployToMachine(machineDeployment(services, delivery, transport, history), context);
  }
  const artifact = delivery.artifact ?? (await openKept(services, run.holder.job, run.revision)).artifact;
  const change = (openUploads: (known?: OpenUpload[]) => OpenUpload[] | undefined) =>
    services.ledger.change(run.revision, name, (history) => ({
      ...history,
      openUploads: openUploads(history.openUploads),
    }));
  return async (before: History) => {
    let opened = false;
    const onOpen = (upload: OpenUpload) => {
      opened = true;
      return change((known = []) => [...known, upload]);
    };
    const outcome = await deployToBucket(
      { bucket: transport, target: name, artifact, plan, onOpen },
      context,
    );
    if (opened && !outcome.failure) await change(() => before.openUploads);
    return outcome;
  };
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

import { shortCommit } from '@dymploy/core';
import { ownerOf, planFor } from '@dymploy/deploy';
import type { DeployPlan, DeployTarget } from '@dymploy/manifest';
import { matchesPaths, matchesRef, needsPaths } from '@dymploy/policy';
import type { RunContext } from '@dymploy/runner-contract';
import { admit, checkScope, Refusal, refuseSharedBucketPath } from './admission.ts';
import type { Scope, Selection, SelectRequest, Target } from './contract.ts';
import { holdReason, refuseGoingBack } from './gate.ts';
import { liveRun } from './history.ts';
import { askLeave } from './leave.ts';
import type { Services } from './services.ts';
import { connectAhead, type WarmConnection } from './warm.ts';

const MANIFEST_PATH = /^dymploy\.ya?ml$/;

/** What `deploy` needs to know of a selection. */
export interface Selected extends Selection {
  request: SelectRequest;
  excluded: string[];
  warm: Map<string, WarmConnection | undefined>;
}

export async function select(
  services: Services,
  request: SelectRequest,
  context: RunContext,
): Promise<Selected> {
  const { plan, revision, repeats } = request;
  const changes = new Map<string, Promise<string[] | undefined>>();
  const changedSince = (commit: string) => {
    if (!changes.has(commit)) changes.set(commit, request.changedSince(commit));
    return Promise.resolve(changes.get(commit));
  };
  const { due, excluded } = await applyConditions({ plan, revision }, context, (entry) =>
    unchangedPaths(services, { ...request, changedSince }, entry, context),
  );

  checkScope(due, request.allowedTargets);
  if (due.length > 0) refuseSharedBucketPath(services, plan);
  const open = new Map<string, Target>();
  for (const name of due) {
    const target = admit(services, name, revision, planFor(plan, name));
    if (request.trial && target.config.approval) {
      throw new Refusal(
        `target ${name} needs approval: push the commit, then use dymploy promote`,
        'forbidden',
      );
    }
    if (await holdReason(services, revision, name)) continue;
    if (repeats !== undefined) await refuseGoingBack(services, name, { order: repeats, revision });
    await askLeave(services, revision, name, true);
    open.set(name, target);
  }

  const warm: Selected['warm'] = new Map();
  return {
    request,
    excluded,
    warm,
    deploys: due.length > 0,
    warmUp() {
      for (const [name, target] of [...open].slice(0, plan.max_parallel)) {
        if (!warm.has(name)) warm.set(name, connectAhead(target, ownerOf(revision, name)));
      }
    },
    close() {
      for (const connection of warm.values()) connection?.drop();
    },
  };
}

/** Parts the plan's targets by their ref conditions and by `objection`, and logs why each is left out. */
export async function applyConditions(
  { plan, revision }: Scope & { plan: DeployPlan },
  { reporter }: RunContext,
  objection?: (entry: DeployTarget) => Promise<string | undefined>,
): Promise<{ due: string[]; excluded: string[] }> {
  const reasonAgainst = (entry: DeployTarget) => {
    if (revision.pullRequest) return 'a pull request never deploys';
    if (!matchesRef(plan.when, revision)) return `deploy.when does not match ${revision.ref}`;
    if (!matchesRef(entry.when, revision)) return `its condition does not match ${revision.ref}`;
    return objection?.(entry);
  };
  const due: string[] = [];
  const excluded: string[] = [];
  for (const entry of plan.targets) {
    const reason = await reasonAgainst(entry);
    if (reason) reporter.log(`target ${entry.name} is skipped: ${reason}`);
    (reason ? excluded : due).push(entry.name);
  }
  return { due, excluded };
}

async function unchangedPaths(
  { ledger }: Services,
  { plan, revision, changedSince }: SelectRequest,
  { name, when }: DeployTarget,
  { job }: RunContext,
): Promise<string | undefined> {
  const conditions = [plan.when, when].filter(needsPaths);
  if (conditions.length === 0) return undefined;
  const history = await ledger.read(revision, name);
  // After a deployment that was not reverted, no commit says what is on the target.
  const live = history.attempts.length === 0 ? liveRun(history)?.revision.commit : undefined;
  if (!live || (job.retry_of && live === revision.commit)) return undefined;
  const changed = await changedSince(live);
  if (!changed || changed.some((path) => MANIFEST_PATH.test(path))) return undefined;
  if (conditions.every((condition) => matchesPaths(condition, changed))) return undefined;
  return `none of its paths changed since ${shortCommit(live)}, which is live there`;
}

import {
  counted,
  type Repository,
  type RollbackPlan,
  repositoryName,
  shortCommit,
  UserError,
} from '@dymploy/core';
import { existingTarget, Refusal } from './admission.ts';
import { newerObjects } from './bucket-rollback.ts';
import type { EarlierJob, Planned, RollbackOptions, RollbackTask } from './contract.ts';
import { type History, liveRun, type Run, rollbackDestination } from './history.ts';
import type { LedgerEntry } from './ledger.ts';
import { newLocks } from './locks.ts';
import { releaseOf } from './releases.ts';
import { prepareRestore, type Restore } from './rollback.ts';
import type { Services } from './services.ts';
import { targetsInUse } from './targets-in-use.ts';

const LISTED_OBJECTS = 10;

export async function planRollback(
  services: Services,
  repository: Repository,
  { target, to, prune, by }: RollbackOptions,
): Promise<Planned & { plans: RollbackPlan[] }> {
  if (target) existingTarget(services, target);
  const entries = target
    ? (await services.ledger.list(repository)).filter((entry) => entry.target === target)
    : await targetsInUse(services, repository);
  const bystanders = to === undefined ? entries.filter((entry) => missedLatest(entry, entries)) : [];
  const moves = entries
    .filter((entry) => !bystanders.includes(entry))
    .flatMap(({ target: name, history }) => {
      const run = to === undefined ? rollbackDestination(history) : numbered(history, to);
      return run ? [{ name, run, history }] : [];
    });
  const [first] = moves;
  if (!first) throw nothingToRestore(repository, { target, to });
  if (to === undefined) refuseUnrelated(moves, entries);

  const plans: RollbackPlan[] = [];
  for (const { name, run } of moves) {
    const restore = await prepareRestore(services, repository, name, run.job);
    const live = liveRun(restore.history);
    const method = await describe(services, restore, prune);
    plans.push({ target: name, ...(live && { from: releaseOf(live) }), to: releaseOf(run), method });
  }
  const targets = moves.map(({ name }) => name);
  const lockFor = (name: string, reason: string) => newLocks(first.run.revision, [name], reason, by);
  const locks = [
    ...moves.flatMap(({ name, run }) => lockFor(name, `rollback to #${run.number}`)),
    ...bystanders.flatMap((entry) => lockFor(entry.target, `rollback of ${targets.join(', ')}`)),
  ];
  const restores = Object.fromEntries(moves.map(({ name, run }) => [name, run.job]));
  const task: RollbackTask = { kind: 'rollback', source: first.run.job, targets, restores, prune, locks };
  return { task, revision: first.run.revision, plans };
}

export async function repeatRollback(
  services: Services,
  { job, revision }: EarlierJob,
  task: RollbackTask,
  force: boolean,
): Promise<RollbackTask> {
  for (const name of task.targets) {
    const live = liveRun((await prepareRestore(services, revision, name, task.restores[name])).history);
    if (!force && live && live.holder.number > job.number) {
      const message = `target ${name} got run #${live.number} after that rollback: use --force to roll back over it`;
      throw new Refusal(message, 'conflict');
    }
  }
  const locked_at = new Date().toISOString();
  return { ...task, locks: task.locks.map((lock) => ({ ...lock, locked_at })) };
}

/** A run that stopped halfway is taken off the targets that it reached; the others already have what they need. */
function missedLatest({ target, history }: LedgerEntry, entries: LedgerEntry[]): boolean {
  const live = liveRun(history);
  if (!live || history.attempts.length > 0) return false;
  return entries.some(({ history: other }) => {
    const latest = other.attempts.find(({ rollback }) => !rollback)?.run ?? liveRun(other);
    return (
      latest?.peers.includes(target) && latest.job !== live.job && latest.holder.number > live.holder.number
    );
  });
}

/**
 * One rollback takes off one commit. Staging's bad run must not cost production its good one, also where it is
 * staging's first and so cannot be taken off.
 */
function refuseUnrelated(moves: { name: string; history: History }[], entries: LedgerEntry[]): void {
  const orderOf = (history: History) => (history.attempts[0]?.run ?? liveRun(history))?.order ?? 0;
  const newest = Math.max(...moves.map(({ history }) => orderOf(history)));
  const held = entries
    .filter(({ target, history }) => moves.some(({ name }) => name === target) || orderOf(history) > newest)
    .map(({ target, history }) => ({ name: target, what: heldOn(history) }));
  if (new Set(held.map(({ what }) => what)).size === 1) return;
  const list = held.map(({ name, what }) => `${name} has ${what}`).join(', ');
  throw new UserError(`the targets hold different commits (${list}): name one with --target`, 'conflict');
}

function heldOn(history: History): string {
  const [attempt] = history.attempts;
  const live = liveRun(history);
  if (attempt?.rollback && attempt.run.job === live?.job) return 'something unverified';
  return shortCommit((attempt?.rollback === false ? attempt.run : live)?.revision.commit ?? '');
}

function numbered({ good }: History, number: number): Run | undefined {
  return good.find((run) => run.number === number || run.holder.number === number);
}

function nothingToRestore(repository: Repository, { target, to }: Partial<RollbackOptions>): UserError {
  const name = repositoryName(repository);
  const what = to === undefined ? 'no earlier good run' : `no kept good run #${to}`;
  const message = `${name} has ${what} on ${target ?? 'any target'}: dymploy releases ${name} shows what is kept`;
  return new UserError(message, 'not_found');
}

async function describe(services: Services, restore: Restore, prune: boolean): Promise<string> {
  const steps = restore.rollback.steps ? 'the newest rollback_steps' : 'its steps';
  if (restore.plan.release)
    return `switch current to ${restore.run.release}, then run ${steps} and its check`;
  if (restore.target.transport.kind === 'machine')
    return `upload its artifact, then run ${steps} and its check`;
  const keys = await newerObjects(services, restore);
  if (keys.length === 0) return 'upload its files again';
  const listed = keys.slice(0, LISTED_OBJECTS).join(', ') + (keys.length > LISTED_OBJECTS ? ', …' : '');
  return `upload its files again, and ${prune ? 'remove' : 'leave'} ${counted(keys.length, 'newer object')}: ${listed}`;
}

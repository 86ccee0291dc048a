// A deployment that keeps a ledger of its own, as a trial does, needs the leave of the one that lasts.
import { type Repository, UserError } from '@dymploy/core';
import { Refusal } from './admission.ts';
import { holdReason } from './gate.ts';
import { begin, liveRun } from './history.ts';
import { createLedger } from './ledger.ts';
import type { Services } from './services.ts';

export async function askLeave(services: Services, repository: Repository, name: string, dryRun: boolean) {
  await services.askLeave?.(repository, name, { dryRun }).catch((error) => {
    throw error instanceof UserError ? new Refusal(error.message, error.code) : error;
  });
}

/** As `Rollouts.grantLeave`, and also for the store of a daemon that is stopped. */
export async function grantLeave(
  services: Pick<Services, 'store' | 'findTarget'>,
  repository: Repository,
  name: string,
  dryRun: boolean,
) {
  const ledger = createLedger(services.store);
  const reason = await holdReason(services, repository, name);
  if (reason) throw new UserError(`target ${name} is held: ${reason}`, 'conflict');
  if (dryRun || !liveRun(await ledger.read(repository, name))) return;
  // As after a rollback that was cut off: no push is skipped by its paths, and a rollback restores the live run.
  await ledger.change(repository, name, (history) => {
    const live = liveRun(history);
    return live && history.attempts.length === 0 ? begin(history, live, true) : history;
  });
}

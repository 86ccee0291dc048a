import { formatDuration, MINUTE, messageOf, type Repository, withDeadline } from '@dymploy/core';
import { sweepBucket, sweepMachine } from '@dymploy/deploy';
import type { RunContext } from '@dymploy/runner-contract';
import type { Services } from './services.ts';
import { tryTurn, turnOn } from './turns.ts';

const SWEEP_LIMIT = MINUTE;

/** A target that is out of reach must not keep the repository from building, or from deploying elsewhere. */
export async function sweep(services: Services, repository: Repository, context: RunContext): Promise<void> {
  const { ledger, findTarget } = services;
  const { reporter } = context;
  const expired = () => new Error(`no answer within ${formatDuration(SWEEP_LIMIT)}`);
  const limit = { milliseconds: SWEEP_LIMIT, expired, signal: context.signal };

  const sweeps = (await ledger.list(repository)).map(
    async ({ target, history: { leftovers, openUploads } }) => {
      const transport = findTarget(target)?.transport;
      if (!transport || !(transport.kind === 'machine' ? leftovers : openUploads)) return;
      const endTurn = tryTurn(services, turnOn(repository, target));
      // A trial is deploying there, and has ended what was left.
      if (!endTurn) return;
      reporter.log(`cleaning up after an earlier job on ${target}`);
      try {
        await withDeadline(limit, (signal) =>
          transport.kind === 'machine'
            ? sweepMachine({ machine: transport, repository, target }, { ...context, signal })
            : sweepBucket(transport, openUploads ?? [], signal),
        );
        await ledger.change(repository, target, (history) => ({
          ...history,
          leftovers: false,
          openUploads: undefined,
        }));
      } catch (error) {
        reporter.log(`the clean-up on ${target} is put off: ${messageOf(error)}`);
      } finally {
        endTurn();
      }
    },
  );
  await Promise.all(sweeps);
  context.signal.throwIfAborted();
}

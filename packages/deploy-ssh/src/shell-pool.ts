import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, UserError, unlessAborted, withDeadline } from '@dymploy/core';
import type { Link } from './link.ts';
import type { SshLimits } from './settings.ts';
import { openShell, type Shell } from './shell.ts';

/** Starts shells ahead, so that a command costs one round trip and does not wait for the login profile. */
export interface ShellPool {
  limits: SshLimits;
  /** How the tags start: of this owner's shells, and of this connection's. */
  ownerTag: string;
  connectionTag: string;
  /** The login directory. */
  home(signal: AbortSignal): Promise<string>;
  /** Lends a shell for one program. If the connection is lost meanwhile, that is the failure. */
  use<Result>(signal: AbortSignal, work: (shell: Shell) => Promise<Result>): Promise<Result>;
}

export function createShellPool(link: Link, owner: string, limits: SshLimits): ShellPool {
  const ownerTag = `dymploy:${owner}:`;
  const connectionTag = `${ownerTag}${randomBytes(6).toString('hex')}:`;
  const spares: Promise<Shell>[] = [];
  let wanted = 2;
  let opened = 0;

  function open(): Promise<Shell> {
    const shell = unlessAborted(openShell(link, `${connectionTag}${++opened}:`), link.lost);
    // Whoever takes it hears of a failure.
    shell.catch(() => {});
    return shell;
  }

  function refill(): void {
    while (spares.length < wanted) spares.push(open());
  }

  function take(signal: AbortSignal): Promise<Shell> {
    let advice = "look for a command that waits in the user's login profile";
    const expired = () =>
      new UserError(
        `the target started no shell within ${formatDuration(limits.shellStart)}: ${advice}`,
        'unavailable',
      );
    return withDeadline({ milliseconds: limits.shellStart, expired, signal }, async (deadline) => {
      for (; ; await sleep(50)) {
        deadline.throwIfAborted();
        const shell = spares.shift() ?? open();
        try {
          return await unlessAborted(shell, deadline);
        } catch (error) {
          link.lost.throwIfAborted();
          if (deadline.aborted) spares.unshift(shell);
          if (deadline.aborted || !isRefusedChannel(error)) throw error;
          advice = "it refuses more sessions, so raise its SSH server's MaxSessions";
          wanted = 0;
        }
      }
    });
  }

  refill();
  return {
    limits,
    ownerTag,
    connectionTag,
    async home(signal) {
      const shell = await take(signal);
      spares.unshift(Promise.resolve(shell));
      return shell.home;
    },
    async use(signal, work) {
      const shell = await take(signal);
      try {
        link.lost.throwIfAborted();
        signal.throwIfAborted();
        const result = work(shell);
        refill();
        return await result;
      } catch (error) {
        signal.throwIfAborted();
        link.lost.throwIfAborted();
        throw error;
      } finally {
        shell.close();
      }
    },
  };
}

function isRefusedChannel(error: unknown): boolean {
  return error instanceof Error && 'reason' in error;
}

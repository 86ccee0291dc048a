import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, UserError, unlessAborted, withDeadline } from '@dymploy/core';
import { type Control, controlOver } from './control.ts';
import { alongside, type Link } from './link.ts';
import type { SshLimits } from './settings.ts';
import { openShell, type Shell } from './shell.ts';

/** Starts shells ahead, so that a command costs one round trip and does not wait for the login profile. */
export interface ShellPool {
  limits: SshLimits;
  control: Control;
  /** The login directory. */
  home: string;
  /** Lends a shell for one program. If the connection is lost meanwhile, that is the failure. */
  use<Result>(signal: AbortSignal, work: (shell: Shell) => Promise<Result>): Promise<Result>;
}

interface PoolSettings {
  connectionTag: string;
  greeting: string;
  limits: SshLimits;
  /** For a server that allows one session, which the control shell takes. */
  logInAgain(): Promise<Link>;
}

export async function openShellPool(
  controlLink: Link,
  { connectionTag, greeting, limits, logInAgain }: PoolSettings,
  starting: AbortSignal,
): Promise<ShellPool> {
  let link = controlLink;
  const spares: Promise<Shell>[] = [];
  let wanted = 2;
  let opened = 0;
  let lent = 0;
  let refused = 0;

  function open(firstProgram?: string): Promise<Shell> {
    const shell = unlessAborted(openShell(link, `${connectionTag}${++opened}:`, firstProgram), link.lost);
    // Whoever takes it hears of a failure.
    shell.catch((error) => {
      if (isRefusedChannel(error)) refused++;
    });
    return shell;
  }

  function refill(): void {
    while (spares.length < wanted) spares.push(open());
  }

  /** Where sessions are few, the wait for one that this connection is using has no limit of its own. */
  function take(signal: AbortSignal): Promise<Shell> {
    return takeInTime(signal).catch((error) => {
      if (signal.aborted || link.lost.aborted || wanted > 0 || lent === 0) throw error;
      return take(signal);
    });
  }

  function takeInTime(signal: AbortSignal): Promise<Shell> {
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

  spares.push(open(greeting), open(), open());
  const first = await take(starting);
  // The server has answered for the spares by now, as the first shell needed a further round trip.
  if (refused === spares.length) {
    link = alongside(link, await logInAgain());
    wanted = 0;
    spares.length = 0;
    spares.push(open());
  }
  return {
    limits,
    control: controlOver(first, link),
    home: first.home,
    async use(signal, work) {
      const shell = await take(signal);
      lent++;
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
        lent--;
        shell.close();
      }
    },
  };
}

function isRefusedChannel(error: unknown): boolean {
  return error instanceof Error && 'reason' in error;
}

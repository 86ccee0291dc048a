import { posix } from 'node:path';
import { shellQuote, UserError } from '@dymploy/core';
import type { BuildStep } from './build-backend.ts';

export const WORK = '/work';

/**
 * Says that it is there, then waits for one whole line and runs it. `read` fails on a line that was cut off,
 * so a crash of the daemon runs nothing. `$1` is a line break, for the line to use.
 */
export const WAITER = ['sh', '-c', 'echo; IFS= read -r DYMPLOY_GO && eval "$DYMPLOY_GO"', 'sh', '\n'];

/** Makes the init process pass TERM to the step's whole process group. */
export const GROUP_SIGNALS = 'TINI_KILL_PROCESS_GROUP';

/** Names that some shells refuse to assign, though they accept them from their environment. */
const RESERVED = /^(E?UID|PPID|SHELLOPTS|BASHOPTS|BASH_VERSINFO|OPTIND)$/;

/** The line that makes a waiting container run this command. */
export function goMessage(command: string): string {
  return `eval ${shellQuote(command).replaceAll('\n', `'"$1"'`)}\n`;
}

export function stepCommand(step: BuildStep): string {
  return `${shellCommand(step)} -ec ${shellQuote(step.script)} sh </dev/null`;
}

/** Becomes a shell in the step's folder, with its variables. */
export function shellCommand({ env, workdir = '' }: BuildStep): string {
  const folder = shellQuote(posix.join(WORK, workdir));
  const exported: string[] = [];
  const passed: string[] = [];
  for (const [name, value] of Object.entries({ ...env, HOME: '/tmp' })) {
    if (!/^[A-Za-z_]\w*$/.test(name) || value.includes('\0')) {
      throw new UserError(
        `${JSON.stringify(name)} cannot be a variable: check its name, and its value for NUL`,
      );
    }
    (RESERVED.test(name) ? passed : exported).push(`${name}=${shellQuote(value)}`);
  }
  return [
    `{ test -d ${folder} || mkdir -p ${folder}; } && cd ${folder} || exit`,
    // Looked up first, since the step may set PATH.
    'set -- "$(command -v sh)"',
    ...(passed.length > 0 ? [`set -- "$(command -v env)" ${passed.join(' ')} "$1"`] : []),
    `unset ${GROUP_SIGNALS}`,
    `export ${exported.join(' ')}`,
    'exec "$@"',
  ].join('\n');
}

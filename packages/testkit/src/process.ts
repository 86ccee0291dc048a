import {
  type ChildProcess,
  type ExecFileOptions,
  execFile,
  type SpawnOptions,
  spawn,
} from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from './requirement.ts';

export interface Background {
  child: ChildProcess;
  /** The end of what it has printed. */
  output(): string;
  exited: Promise<number | null>;
  /** Resolves to its exit status. KILL follows if it has not ended within 20 s. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export function startProcess(program: string, args: string[], options: SpawnOptions = {}): Background {
  const child = spawn(findProgram(program) ?? program, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => {
      output = (output + text).slice(-200_000);
    });
  }
  const exited = once(child, 'exit').then(([status]) => status as number | null);
  return {
    child,
    output: () => output,
    exited,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      const timer = setTimeout(() => child.kill('SIGKILL'), 20_000);
      return exited.finally(() => clearTimeout(timer));
    },
  };
}

/** Runs a program to its end and resolves to its stdout. A failure shows all that it printed. */
export function output(program: string, args: string[], options: ExecFileOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { maxBuffer: 2 ** 26, ...options, encoding: 'utf8' }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}

/** From below the range that the kernel hands out, where another test's connection could take it first. */
export async function freePort(): Promise<number> {
  const port = randomInt(11_000, 32_000);
  const server = createServer().listen(port, '127.0.0.1');
  if (!(await once(server, 'listening').catch(() => false))) return freePort();
  await once(server.close(), 'close');
  return port;
}

type Truthy<Value> = Exclude<Value, false | undefined | null | '' | 0>;

/** Asks until the answer is truthy. The limit only ends a hang; it measures nothing. */
export async function until<Value>(
  what: string,
  ask: () => Value | Promise<Value>,
  limit = 90_000,
  pause = 40,
): Promise<Truthy<Value>> {
  let cause: unknown;
  for (const end = performance.now() + limit; performance.now() < end; await sleep(pause)) {
    try {
      const answer = await ask();
      if (answer) return answer as Truthy<Value>;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}

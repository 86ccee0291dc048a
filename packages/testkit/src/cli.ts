import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { shellQuote } from '@dymploy/core';
import { type Background, startProcess } from './process.ts';
import { fromDebian } from './requirement.ts';

export const EXECUTABLE = fileURLToPath(new URL('../../../apps/cli/bin/run.js', import.meta.url));

/** What the `terminal` option needs. */
export const pseudoTerminal = fromDebian(['script'], ['bsdutils']);

export interface CliOptions {
  /** Over the test's own environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** An installed `dymploy` to run, in place of the checkout's. */
  executable?: string;
  cwd?: string;
  input?: string;
  /** For Node itself, such as `--cpu-prof`. Not with `terminal` or `executable`. */
  nodeFlags?: string[];
  /** Runs it under a pseudo-terminal: stderr then arrives in stdout, and lines end in CRLF. */
  terminal?: boolean;
}

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built executable to its end. */
export async function dymploy(args: string[], options: CliOptions = {}): Promise<CliResult> {
  const child = spawn(...invocation(args, options));
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, stdout, stderr };
}

/** Starts the built executable. Its stdin stays open, as `child.stdin`. */
export function startDymploy(args: string[], options: CliOptions = {}): Background {
  const [program, words, settings] = invocation(args, options);
  const background = startProcess(program, words, { ...settings, stdio: 'pipe' });
  background.child.stdin?.on('error', () => {}).write(options.input ?? '');
  const kill = () => background.child.kill('SIGKILL');
  process.once('exit', kill);
  background.child.once('exit', () => process.off('exit', kill));
  return background;
}

/** The command as one line for a shell. */
export function commandLine(args: string[]): string {
  return [process.execPath, EXECUTABLE, ...args].map(shellQuote).join(' ');
}

function invocation(
  args: string[],
  { env, cwd, terminal, executable, nodeFlags = [] }: CliOptions,
): [string, string[], { cwd?: string; env: NodeJS.ProcessEnv }] {
  const neutral = {
    DYMPLOY_CONFIG: undefined,
    NO_COLOR: undefined,
    FORCE_COLOR: undefined,
    SUDO_USER: undefined,
  };
  const settings = { cwd, env: { ...process.env, ...neutral, TERM: 'xterm', SHELL: '/bin/sh', ...env } };
  if (executable) return [executable, args, settings];
  return terminal
    ? ['script', ['-qefc', `exec ${commandLine(args)}`, '/dev/null'], settings]
    : [process.execPath, [...nodeFlags, EXECUTABLE, ...args], settings];
}

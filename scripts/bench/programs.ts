import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { GIB, MINUTE, shellQuote } from '@dymploy/core';
import { EXECUTABLE } from '@dymploy/testkit/cli';
import { DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import { findProgram, fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder } from '@dymploy/testkit/scratch';
import type { Sshd } from '@dymploy/testkit/sshd';
import type { Bench } from './bench.ts';
import { timed } from './measure.ts';

export const DOCKER_COMMAND = [DOCKER, fromDebian(['docker'], ['docker.io'])];

interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** Runs a program to its end, and rejects unless it succeeds. */
export async function run(program: string, args: string[], { cwd, env }: RunOptions = {}) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: GIB / 4, timeout: 10 * MINUTE };
  const path = findProgram(program) ?? program;
  const { time, result } = await timed(() => promisify(execFile)(path, args, options));
  return { time, output: result.stdout };
}

export const shell = (script: string, options?: RunOptions) =>
  run('bash', ['-euo', 'pipefail', '-c', script], options);

export const cli = (args: string[], options?: RunOptions) =>
  run(process.execPath, [EXECUTABLE, ...args], options);

export const dockerRun = (script: string, flags = '') =>
  `docker run --rm ${flags} ${TEST_IMAGE} sh -ec ${shellQuote(script)}`;

/** An `ssh` command whose calls share one connection, which the first call opens. */
export async function sharedSsh(bench: Bench, { settings }: Sshd) {
  const socket = join(scratchFolder('ssh'), 'socket');
  const ssh = [
    `ssh -F /dev/null -p ${settings.port} -i ${settings.key_file} -o IdentitiesOnly=yes -o BatchMode=yes`,
    `-o UserKnownHostsFile=${settings.known_hosts} -o ControlMaster=auto -o ControlPersist=600`,
    `-o ControlPath=${socket} ${settings.user}@${settings.host}`,
  ].join(' ');
  return bench.keep({ ssh, stop: () => shell(`test ! -S ${socket} || ${ssh} -O exit`) });
}

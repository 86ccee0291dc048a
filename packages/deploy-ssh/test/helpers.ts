import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection } from '@dymploy/deploy';
import { until } from '@dymploy/testkit/process';
import { type SshdOptions, startSshd } from '@dymploy/testkit/sshd';
import { onTestFinished } from 'vitest';
import { createSshMachine, type SshLimits, type SshSettings } from '../src/index.ts';

export const never = new AbortController().signal;
export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

export async function serve(options?: SshdOptions) {
  const sshd = await startSshd(options);
  onTestFinished(sshd.stop);
  return sshd;
}

export async function connect(settings: SshSettings, limits: Partial<SshLimits> = {}, owner = uniqueOwner()) {
  const connection = await createSshMachine(settings, limits).connect(owner, never);
  onTestFinished(connection.close);
  return connection;
}

/** Resolves to how many commands it ended. */
export function takeTurn(connection: Connection, more = {}) {
  return connection.takeTurn({ name: 'a test', onWait() {}, signal: never, ...more });
}

export function uniqueOwner() {
  return `test-${crypto.randomUUID()}`;
}

export function start(connection: Connection, script: string, env: Record<string, string> = {}) {
  const controller = new AbortController();
  const collect = () => {
    const chunks: Uint8Array[] = [];
    return {
      write: (chunk: Uint8Array) => chunks.push(chunk),
      end() {},
      text: () => `${Buffer.concat(chunks)}`,
    };
  };
  const [stdout, stderr] = [collect(), collect()];
  const done = connection.run({ script, env, stdout, stderr, signal: controller.signal });
  done.catch(() => {});
  return {
    done,
    stdout: stdout.text,
    stderr: stderr.text,
    abort: () => controller.abort(new Error('stopped')),
  };
}

export async function run(connection: Connection, script: string, env?: Record<string, string>) {
  const { done, stdout, stderr } = start(connection, script, env);
  return { code: await done, stdout: stdout(), stderr: stderr() };
}

/** The pid that a script wrote to a file in the login directory. */
export function pidIn({ home }: { home: string }, name: string) {
  return until(name, () => Number(readFileSync(join(home, name), 'utf8')));
}

export function isAlive(pid: number) {
  const stat = `/proc/${pid}/stat`;
  return existsSync(stat) && !/\) Z /.test(readFileSync(stat, 'utf8'));
}

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { SshTargetConfig } from '@dymploy/config';
import { formatBytes, KIB, MIB, messageOf, sha256Of, shellQuote } from '@dymploy/core';
import type { Connection } from '@dymploy/deploy';
import { createSshMachine } from '@dymploy/deploy-ssh';
import { attempt, blockedBy, type Examination, type Finding, skipped, warning } from './finding.ts';

const LITTLE_SPACE = 512 * MIB;
const MOST_OUTPUT = 4 * KIB;

/** Prints those that are missing. */
const FIND_TOOLS = `has() { command -v "$1" >/dev/null 2>&1; }
for tool in tar gzip cat ls mkdir mv ln rm chmod readlink; do has $tool || echo $tool; done
has openssl || has sha256sum || has shasum || echo sha256sum
[ -d /proc/self ] || has ps || echo ps`;

export async function checkMachine(
  subject: string,
  target: SshTargetConfig,
  examination: Examination,
): Promise<Finding[]> {
  const { host, user, key_file, upload_dir, jump } = target;
  const { signal } = examination;
  const blocked = blockedBy(subject, examination, [key_file, jump?.key_file]);
  if (blocked) return [blocked];

  let connection: Connection | undefined;
  const login = await attempt(
    subject,
    examination,
    (error) => loginFix(messageOf(error), target),
    async () => {
      connection = await createSshMachine(target).connect('doctor', signal);
      return `the host key of ${host} is known, and ${user} can log in`;
    },
  );
  if (!connection) return [login, skipped(subject, 'tools and write access need a login')];
  const open = connection;

  const tools = await attempt(
    subject,
    examination,
    `install them on ${host}, on the PATH of ${user}`,
    async () => {
      const missing = await outputOf(open, FIND_TOOLS, signal);
      if (missing) throw new Error(`tools are missing: ${missing.split('\n').join(', ')}`);
      return 'has the tools that a deployment needs';
    },
  );
  const folder = posix.resolve(open.home, upload_dir);
  const fix = `on ${host}, give ${user} the folder ${folder} and some free space, or change upload_dir`;
  const writing = await attempt(subject, examination, fix, async () => {
    const free = await uploadAndRemove(open, folder, signal);
    const message = `${folder} is writable${free >= 0 ? `, with ${formatBytes(free)} free` : ''}`;
    return free < LITTLE_SPACE ? warning(subject, message, `free some space on ${host}`) : message;
  });
  open.close();
  return [login, tools, writing];
}

/** Resolves to the free bytes there, or `NaN` if the machine does not say. */
async function uploadAndRemove(connection: Connection, folder: string, signal: AbortSignal): Promise<number> {
  const path = posix.join(folder, `.dymploy-doctor-${randomUUID()}`);
  const bytes = Buffer.from('dymploy doctor\n');
  const sha256 = sha256Of(bytes);
  await connection.upload({ content: { bytes }, sha256, path, signal });
  const script = `rm -f ${shellQuote(path)}; df -Pk ${shellQuote(folder)} 2>/dev/null || true`;
  return Number(/(\d+) +\d+% /.exec(await outputOf(connection, script, signal))?.[1]) * KIB;
}

async function outputOf(connection: Connection, script: string, signal: AbortSignal): Promise<string> {
  let text = '';
  const output = {
    write(chunk: Uint8Array) {
      if (text.length < MOST_OUTPUT) text += Buffer.from(chunk).toString();
    },
    end() {},
  };
  const status = await connection.run({ script, stdout: output, stderr: output, signal });
  if (status !== 0) throw new Error(`a command there failed with exit code ${status}: ${text.trim()}`);
  return text.trim();
}

function loginFix(
  problem: string,
  { host, port, user, key_file, known_hosts, jump }: SshTargetConfig,
): string {
  if (jump)
    return `check the address, key and host key of both ${jump.host} and ${host}, as the message says`;
  if (problem.includes('does not accept')) {
    return `add this line to ~${user}/.ssh/authorized_keys on ${host}: ${publicLine(key_file)}`;
  }
  if (problem.includes(known_hosts)) {
    return `on ${host}, run ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub; only if it shows the same fingerprint, put the key in ${known_hosts}`;
  }
  if (problem.includes(key_file)) return `put a private key with no passphrase in ${key_file}`;
  return `check that an SSH server answers on port ${port} of ${host}, and gives ${user} a shell`;
}

function publicLine(keyFile: string): string {
  try {
    const line = /^(ssh|ecdsa)-\S+ .*/.exec(readFileSync(`${keyFile}.pub`, 'utf8'))?.[0];
    if (line) return `restrict ${line}`;
  } catch {
    // The key was made some other way.
  }
  return `what ssh-keygen -y -f ${keyFile} prints`;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { removeTree } from '@dymploy/core';
import { generateKey } from '@dymploy/deploy-ssh';
import ssh2, { type AuthContext, type ParsedKey, type ServerChannel } from 'ssh2';
import { scratchFolder, writeFiles } from './scratch.ts';

/** An SSH server inside this process, on loopback. It runs commands as the caller, in `home`, for one new key. */
export async function startEmbeddedSsh(home: string) {
  const [hostKey, userKey] = [await generateKey(''), await generateKey('')];
  const allowed = ssh2.utils.parseKey(userKey.publicKey) as ParsedKey;
  const ssh = new ssh2.Server({ hostKeys: [hostKey.privateKey] }, (client) => {
    client.on('error', () => client.end());
    client.on('authentication', (attempt) =>
      holdsKey(attempt, allowed) ? attempt.accept() : attempt.reject(),
    );
    client.on('session', (acceptSession) => {
      acceptSession().on('exec', (accept, _reject, { command }) => execute(command, home, accept()));
    });
  });
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    ssh.injectSocket(socket);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const { port } = server.address() as AddressInfo;
  const texts = { key: userKey.privateKey, known_hosts: `[127.0.0.1]:${port} ${hostKey.publicKey}\n` };
  const folder = writeFiles(scratchFolder('ssh'), texts, 0o600);
  const files = { key_file: join(folder, 'key'), known_hosts: join(folder, 'known_hosts') };
  return {
    settings: { host: '127.0.0.1', port, user: 'deploy', ...files, upload_dir: 'dymploy-uploads' },
    async stop() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
      await removeTree(folder);
    },
  };
}

function holdsKey(attempt: AuthContext, key: ParsedKey): boolean {
  if (attempt.method !== 'publickey' || !attempt.key.data.equals(key.getPublicSSH())) return false;
  // Without a signature the client only asks whether the key would do; that logs no one in.
  return (
    !attempt.signature || key.verify(attempt.blob as Buffer, attempt.signature, attempt.hashAlgo) === true
  );
}

function execute(command: string, home: string, channel: ServerChannel): void {
  // Detached, as OpenSSH gives each command a process group of its own.
  const child = spawn('sh', ['-c', command], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home },
    detached: true,
  });
  channel.pipe(child.stdin).on('error', () => channel.resume());
  child.stdout.pipe(channel, { end: false });
  child.stderr.pipe(channel.stderr, { end: false });
  child.on('error', () => channel.close());
  child.on('exit', (code, signal) => (signal ? channel.exit(signal) : channel.exit(code ?? 1)));
  child.on('close', () => channel.end());
  channel.on('close', () => {
    for (const stream of child.stdio) stream?.destroy();
    child.unref();
  });
}

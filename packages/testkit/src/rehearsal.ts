// The server of examples/rehearsal, built from its own Dockerfile with no registry and no network.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type Docker from 'dockerode';
import { completed, dockerClient } from './docker-client.ts';
import { hasImage } from './docker-images.ts';
import { freePort, output, until } from './process.ts';
import { asRoot, CACHE, findProgram, fromDebian, type Requirement } from './requirement.ts';
import { scratchFolder } from './scratch.ts';

const EXAMPLE = fileURLToPath(new URL('../../../examples/rehearsal', import.meta.url));
const dockerfile = readFileSync(join(EXAMPLE, 'Dockerfile'), 'utf8');
const packages = /--no-install-recommends ([\w -]+\w)/.exec(dockerfile)?.[1]?.replaceAll(' ', ',');

/** With no package sources left, the Dockerfile's `apt-get` finds all installed and asks nobody. */
const BOOTSTRAP = `test ! -e "$0" || exit 0
root=$(mktemp -d /var/tmp/dymploy-debian-XXXXXX); trap 'rm -rf --one-file-system "$root"' EXIT; chmod 755 "$root"
LC_ALL=C unshare --mount "$1" --variant=minbase --include=${packages} bookworm "$root"
: >"$root/etc/apt/sources.list"
rm -rf "$root"/var/cache/apt/archives/*.deb "$root"/usr/share/doc "$root"/usr/share/locale
tar -C "$root" --numeric-owner -cf "$0.part" . && mv "$0.part" "$0"`;
const version = createHash('sha256').update(BOOTSTRAP).digest('hex').slice(0, 12);
const ARCHIVE = join(CACHE, 'images', `debian-${version}.tar`);

/** A Debian base that holds the Dockerfile's packages. Making it takes minutes, so it is kept between runs. */
export const REHEARSAL: Requirement = () => {
  const unmet = fromDebian(['ssh-keygen', 'curl', 'openssl'], ['openssh-client', 'curl', 'openssl'])();
  if (unmet || existsSync(ARCHIVE)) return unmet;
  const cannot = asRoot('debootstrap')() ?? fromDebian(['debootstrap'], ['debootstrap'])();
  if (cannot) return cannot;
  mkdirSync(dirname(ARCHIVE), { recursive: true });
  const script = ['sh', '-ec', BOOTSTRAP, ARCHIVE, findProgram('debootstrap') as string];
  const made = spawnSync('flock', [`${ARCHIVE}.lock`, ...script], { encoding: 'utf8', timeout: 1_800_000 });
  return made.status === 0 ? undefined : `debootstrap failed: ${(made.stdout + made.stderr).slice(-500)}`;
};

/** Runs the example's `prepare.sh` and its container. */
export async function startRehearsal() {
  const docker = await dockerClient(undefined, 600_000);
  const state = join(scratchFolder('rehearsal'), 'state');
  // The engine may have a network of its own, where a published port would be out of reach.
  const forwarder = createServer(async (socket) => {
    const relay = 'exec 3<>/dev/tcp/127.0.0.1/22 4<&0; cat <&4 >&3 & cat <&3';
    const { stream, stdout } = await attach(docker, container, ['bash', '-c', relay]);
    socket.on('error', () => stream.end()).pipe(stream);
    stdout.pipe(socket);
  }).listen(0, '127.0.0.1');
  await once(forwarder.unref(), 'listening');
  const { port } = forwarder.address() as AddressInfo;
  const ports = { SSH_PORT: String(port), HTTP_PORT: String(await freePort()) };
  await output(join(EXAMPLE, 'prepare.sh'), [state], { env: { ...process.env, ...ports } });

  const container = await docker.createContainer({
    Image: await buildImage(docker),
    HostConfig: { Init: true, NetworkMode: 'none', Binds: [`${state}/machine:/keys:ro`] },
  });
  const log = async () => String(await container.logs({ stdout: true, stderr: true }));
  async function stop(): Promise<void> {
    forwarder.close();
    await container.remove({ force: true, v: true });
  }
  try {
    await container.start();
    await until('the rehearsal server', async () => (await log()).includes('Server listening'));
  } catch (cause) {
    throw new Error(`the rehearsal server did not start: ${await log().finally(stop)}`, { cause });
  }

  const files = { key_file: join(state, 'deploy_key'), known_hosts: join(state, 'known_hosts') };
  return {
    state,
    url: `http://127.0.0.1:${ports.HTTP_PORT}`,
    settings: { host: '127.0.0.1', port, user: 'deploy', ...files },
    /** All that a script prints when the account `deploy` runs it. */
    run: async (script: string) =>
      text((await attach(docker, container, ['sh', '-c', `exec 2>&1; ${script}`], 'deploy')).stdout),
    stop,
  };
}

async function buildImage(docker: Docker): Promise<string> {
  const [repo, name] = ['dymploy.test/debian', 'dymploy.test/rehearsal:1'];
  const BASE = `${repo}:${version}`;
  if (!(await hasImage(docker, BASE))) await completed(docker.importImage(ARCHIVE, { repo, tag: version }));
  const context = { context: EXAMPLE, src: readdirSync(EXAMPLE).filter((file) => file !== 'state') };
  await completed(docker.buildImage(context, { t: name, buildargs: { BASE }, networkmode: 'none' }));
  return name;
}

async function attach(docker: Docker, container: Docker.Container, Cmd: string[], User = 'root') {
  const exec = await container.exec({ Cmd, User, AttachStdin: true, AttachStdout: true });
  const stream = await exec.start({ hijack: true, stdin: true });
  const stdout = new PassThrough();
  docker.modem.demuxStream(stream, stdout, stdout);
  stream.on('error', () => {}).on('close', () => stdout.end());
  return { stream, stdout };
}

import { completed, dockerClient } from './docker-client.ts';
import { BUSYBOX, makeImage, TEST_IMAGE } from './docker-images.ts';
import { freePort, until } from './process.ts';
import { findProgram, fromDebian, type Requirement } from './requirement.ts';
import { scratchFolder, writeFiles } from './scratch.ts';

const IMAGE = 'dymploy.test/registry:1';
const LOGIN = { username: 'builder', password: 'open sesame:é' };
const PASSWORD_HASH = '$2a$04$abcdefghijklmnopqrstuu7sbHsZTutdq26UjMlKh08cQHF3x9pOu';

const PROGRAM = fromDebian(['docker-registry'], ['docker-registry']);
export const REGISTRY: Requirement = () => PROGRAM() ?? BUSYBOX();

export type Registry = Awaited<ReturnType<typeof startRegistry>>;

interface RegistryOptions {
  login?: boolean;
  host?: string;
  /** Keeps its files here, so that `docker-registry serve <folder>/config` serves them in another namespace too. */
  folder?: string;
}

/** Debian's registry, on the loopback address of the engine's own network namespace. */
export async function startRegistry({ login = true, host, folder }: RegistryOptions = {}) {
  const docker = await dockerClient(host);
  const program = findProgram('docker-registry') as string;
  const files = { 'etc/htpasswd': `${LOGIN.username}:${PASSWORD_HASH}\n` };
  await makeImage(docker, IMAGE, { programs: [program], files });
  const address = `127.0.0.1:${await freePort()}`;
  const config = {
    version: '0.1',
    storage: { filesystem: { rootdirectory: `${folder ?? '/tmp'}/images` } },
    http: { addr: address },
    ...(login && { auth: { htpasswd: { realm: 'tests', path: `${folder ?? ''}/etc/htpasswd` } } }),
  };
  if (folder) writeFiles(folder, { ...files, config: JSON.stringify(config) });
  const container = await docker.createContainer({
    Image: IMAGE,
    Cmd: ['sh', '-c', `echo "$0" >/tmp/config; exec ${program} serve /tmp/config`, JSON.stringify(config)],
    HostConfig: { NetworkMode: 'host', Binds: folder ? [`${folder}:${folder}`] : [] },
  });
  await container.start();
  await until('the registry', async () =>
    String(await container.logs({ stderr: true })).includes('listening on'),
  );
  const auth = Buffer.from(`${LOGIN.username}:${LOGIN.password}`).toString('base64');

  return {
    address,
    ...LOGIN,
    /** A folder for `DOCKER_CONFIG` that holds the login. */
    dockerConfig: writeFiles(scratchFolder('docker-config'), {
      'config.json': JSON.stringify({ auths: { [address]: { auth } } }),
    }),
    /** Pushes a local image as `name`, such as `tools:1`, and returns its reference, which the engine then lacks. */
    async push(name: string, image = TEST_IMAGE): Promise<string> {
      const [path, tag = 'latest'] = name.split(':');
      const pushed = docker.getImage(`${address}/${path}:${tag}`);
      await docker.getImage(image).tag({ repo: `${address}/${path}`, tag });
      await completed(pushed.push({ authconfig: { ...LOGIN, serveraddress: address } }));
      await pushed.remove();
      return `${address}/${name}`;
    },
    /** Also takes its images off the engine, unless `keepImages`. */
    async stop({ keepImages = false } = {}): Promise<void> {
      await container.remove({ force: true }).catch(() => {});
      if (keepImages) return;
      const names = (await docker.listImages()).flatMap((image) =>
        [image.RepoTags ?? [], image.RepoDigests ?? []].flat(),
      );
      for (const name of names.filter((candidate) => candidate.startsWith(`${address}/`))) {
        await docker
          .getImage(name)
          .remove()
          .catch(() => {});
      }
    },
  };
}

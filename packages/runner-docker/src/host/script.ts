// The engine has no request for a firewall rule or for BuildKit's limits, and the daemon is not root. So fixed
// scripts do that work in a container, with the programs of the engine's own machine: nothing is pulled for it.
import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { createLocks } from '@dymploy/core';
import type { HostConfig } from 'dockerode';
import type { Running } from '../containers.ts';
import { inspectImage } from '../images.ts';
import type { Job } from '../job.ts';
import { messages, type Sink } from '../streams.ts';

/** Where a script sees the engine's machine. */
export const HOST = '/host';

const [REPOSITORY, TAG] = ['dymploy-host-tools', '1'];
const IMAGE = `${REPOSITORY}:${TAG}`;
const LINKED = 'bin sbin lib lib64 usr nix etc/alternatives etc/ld.so.cache run/xtables.lock'.split(' ');
const PATH = `/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:${HOST}/run/current-system/sw/bin`;

const locks = createLocks();

interface HostScript {
  name: string;
  script: string;
  env: Record<string, string>;
  rights: HostConfig;
  /** Whether it may change the machine's files. */
  writes?: boolean;
}

/** Its input stays open until the job ends or the daemon dies. The caller removes the container. */
export async function startHostScript(
  job: Job,
  { name, script, env, rights, writes }: HostScript,
  sink: Sink,
): Promise<Running> {
  // A second import would leave the first behind, without a name.
  await locks.hold(job.engine.url, () => ensureLinks(job), job.signal);
  const id = await job.containers.create(name, {
    Image: IMAGE,
    Entrypoint: ['/bin/sh', '-c', script],
    Env: Object.entries({ PATH, ...env }).map(([key, value]) => `${key}=${value}`),
    OpenStdin: true,
    StdinOnce: true,
    HostConfig: {
      NetworkMode: 'host',
      UsernsMode: 'host',
      SecurityOpt: ['label=disable'],
      Mounts: [{ Type: 'bind', Source: '/', Target: HOST, ReadOnly: !writes }],
      LogConfig: { Type: 'none', Config: {} },
      ...rights,
    },
  });
  return job.containers.start(id, sink);
}

/** The image holds nothing but links into the machine. */
async function ensureLinks({ engine, signal }: Job): Promise<void> {
  if (await inspectImage(engine, IMAGE, signal)) return;
  const pack = (await import('tar-stream')).default.pack();
  for (const name of LINKED) pack.entry({ name, type: 'symlink', linkname: posix.join(HOST, name) });
  pack.finalize();
  const query = { fromSrc: '-', repo: REPOSITORY, tag: TAG };
  const request = { path: '/images/create', query, tar: pack as unknown as Readable };
  for await (const _ of messages(engine, await engine.stream(request, signal), signal));
}

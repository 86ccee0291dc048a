import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { removeTree } from '@dymploy/core';
import { ADDRESS, API_SERVER, CONTROLLERS, nodeFiles, SET_UP } from './kubernetes-settings.ts';
import { holdNamespaces } from './namespaces.ts';
import { type Background, startProcess, until } from './process.ts';
import { asRoot, findProgram, fromConda, fromDebian, type Requirement } from './requirement.ts';
import { writeFiles } from './scratch.ts';

const PROGRAMS = [
  fromDebian(
    ['containerd', 'runc', '/usr/lib/cni/ptp', 'ip', 'iptables'],
    ['containerd', 'containernetworking-plugins', 'iproute2', 'iptables'],
  ),
  fromConda('kubelet', ['kubernetes-server=1.34', 'kubernetes-client=1.34', 'etcd']),
];

export const KUBERNETES: Requirement = () =>
  asRoot('starting a Kubernetes node')() ?? PROGRAMS.map((requirement) => requirement()).find(Boolean);

/** Serves a listening socket that was made outside the namespace. */
const DOORWAY = `process.on('message', (_, server) => server.on('connection', (outer) => {
  const inner = require('node:net').connect({ port: 6443, host: '127.0.0.1', noDelay: true });
  outer.setNoDelay();
  for (const [from, to] of [[outer, inner], [inner, outer]]) from.on('error', () => to.destroy()).pipe(to);
}))`;

export type KubernetesNode = Awaited<ReturnType<typeof startNode>>;

/** A control plane and one node, in namespaces of their own with no way out. `images` writes an archive to import. */
export async function startNode(images: (path: string) => Promise<void>) {
  // Not in a deeper folder, because a socket's path must be short.
  const folder = mkdtempSync('/tmp/dymploy-node-');
  const env = {
    PATH: `${dirname(findProgram('kubelet') ?? '')}:${process.env.PATH}:/usr/sbin:/sbin`,
    HOME: folder,
  };
  const namespaces = holdNamespaces(env, SET_UP);
  const enter = [...namespaces.enter, `--wdns=${folder}`];
  const services = new Map<string, Background>();

  /** Starts a program inside. It ends with the node. */
  function start(program: string, ...args: string[]): Background {
    const stdio = ['ignore', 'pipe', 'pipe', ...(program === process.execPath ? ['ipc'] : [])] as 'pipe'[];
    const started = startProcess('nsenter', [...enter, program, ...args], { env, detached: true, stdio });
    services.set(program, started);
    return started;
  }

  /** Runs a program inside to its end, and resolves to its output. */
  async function run(command: string[], input = ''): Promise<string> {
    const running = promisify(execFile)('nsenter', [...enter, ...command], { env, maxBuffer: 2 ** 26 });
    running.child.stdin?.on('error', () => {}).end(input);
    return (await running).stdout;
  }
  const kubectl = (args: string[], input?: string) => run(['kubectl', '--kubeconfig=admin', ...args], input);

  /** Kills a program that `start` started. */
  function kill(program: string): void {
    const nsenter = services.get(program)?.child.pid;
    const pid = Number.parseInt(readFileSync(`/proc/${nsenter}/task/${nsenter}/children`, 'utf8'), 10);
    process.kill(pid, 'SIGKILL');
  }

  async function stop(): Promise<void> {
    const tasks = join(folder, 'state/io.containerd.runtime.v2.task/k8s.io');
    await namespaces.end();
    await Promise.all([...services.values()].map(({ exited }) => exited));
    removeCgroups(tasks);
    await removeTree(folder);
  }

  try {
    writeFiles(folder, nodeFiles(folder));
    await namespaces.ready();
    start('etcd', '--data-dir=/run/etcd', '--unsafe-no-fsync');
    start('containerd', '--config=containerd.toml');
    start('kube-apiserver', ...API_SERVER);
    const port = await openDoorway(start(process.execPath, '-e', DOORWAY));
    await images(join(folder, 'images.tar'));
    await until('containerd', () =>
      run(['ctr', '-a', 'containerd.sock', '-n', 'k8s.io', 'images', 'import', 'images.tar']),
    );
    await until('the API server', () => kubectl(['get', '--raw=/readyz']), 200_000);
    const client = ['--kubeconfig=admin', '--leader-elect=false', '--secure-port=0'];
    start('kube-controller-manager', ...client, ...CONTROLLERS);
    start('kube-scheduler', ...client);
    start(
      'kubelet',
      '--config=kubelet.json',
      '--kubeconfig=admin',
      `--root-dir=${folder}/kubelet`,
      '--cert-dir=kubelet-certs',
      `--node-ip=${ADDRESS}`,
      '--hostname-override=node1',
    );
    await until('the node', () => kubectl(['wait', '--for=condition=Ready', 'node/node1', '--timeout=60s']));
    return {
      folder,
      port,
      certificate: join(folder, 'certs/apiserver.crt'),
      start,
      kill,
      run,
      kubectl,
      stop,
    };
  } catch (error) {
    const logs = [...services].map(([name, service]) => `${name}: ${service.output().slice(-600)}`);
    await stop();
    throw new Error(`the Kubernetes node did not start\n${logs.join('\n')}`, { cause: error });
  }
}

/** Resolves to a loopback port of this machine that leads to the API server. */
async function openDoorway({ child }: Background): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => child.send('serve', server, resolve));
  server.close();
  return port;
}

/** Containers that ended with the namespaces leave their empty control groups. */
function removeCgroups(tasks: string): void {
  const attempt = <Result>(work: () => Result) => {
    try {
      return work();
    } catch {
      return undefined;
    }
  };
  for (const id of attempt(() => readdirSync(tasks)) ?? []) {
    for (const controller of ['', ...readdirSync('/sys/fs/cgroup')]) {
      attempt(() => rmdirSync(join('/sys/fs/cgroup', controller, 'k8s.io', id)));
    }
  }
}

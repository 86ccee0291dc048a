import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { type CliResult, EXECUTABLE } from './cli.ts';
import { type Background, startProcess, until } from './process.ts';
import { asRoot, fromDebian, type Requirement } from './requirement.ts';
import { scratchFolder } from './scratch.ts';

export const PRIVATE_SYSTEM: Requirement = () =>
  asRoot('a mount namespace')() ??
  fromDebian(['unshare', 'nsenter', 'setpriv', 'useradd'], ['util-linux', 'passwd'])();

/** Where every user finds Node and the built executable, wherever they really are. */
export const INSTALLED = ['/opt/node', '/opt/dymploy/apps/cli/bin/run.js'];

const MOUNTS = `for folder in etc var; do
  mkdir "$0/$folder" "$0/$folder.work"
  mount -t overlay overlay -o "lowerdir=/$folder,upperdir=$0/$folder,workdir=$0/$folder.work" "/$folder"
done
mkdir "$0/opt" "$0/opt/dymploy" "$0/run"; touch "$0/opt/node" "$0/run/docker.sock"
mount --bind "$1" "$0/opt/node"; mount --bind "$2" "$0/opt/dymploy"
if [ -S /run/docker.sock ]; then mount --bind /run/docker.sock "$0/run/docker.sock"; fi
mount --rbind "$0/opt" /opt; mount --rbind "$0/run" /run
mkdir -p /run/systemd/system
echo ready; cat`;

/** A view of this machine in which changes to /etc, /var, /opt and /run, accounts included, go to a scratch folder. */
export async function startPrivateSystem() {
  const parameters = [scratchFolder('system'), process.execPath, join(dirname(EXECUTABLE), '../../..')];
  const holder = startProcess(
    'unshare',
    ['--mount', '--propagation', 'private', 'sh', '-ec', MOUNTS, ...parameters],
    { stdio: 'pipe' },
  );
  await until('the mounts', () => holder.output().includes('ready') || holder.child.exitCode !== null);
  if (holder.child.exitCode !== null) throw new Error(`cannot make a private system: ${holder.output()}`);
  const env = {
    ...process.env,
    PATH: `${process.env.PATH}:/usr/sbin`,
    DYMPLOY_CONFIG: undefined,
    SUDO_USER: undefined,
  };
  const inside = (script: string) => [
    `--mount=/proc/${holder.child.pid}/ns/mnt`,
    'sh',
    '-ec',
    `dymploy() { ${INSTALLED.join(' ')} "$@"; }\n${script}`,
  ];
  return {
    /** Runs a script as root. It may call `dymploy`. */
    sh: (script: string): CliResult =>
      spawnSync('nsenter', inside(script), { encoding: 'utf8', env, timeout: 120_000 }),
    start: (script: string): Background => startProcess('nsenter', inside(script), { env }),
    async stop() {
      holder.child.stdin?.end();
      await holder.exited;
    },
  };
}

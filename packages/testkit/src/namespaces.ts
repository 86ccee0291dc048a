import { startProcess, until } from './process.ts';

/**
 * Network, mount and process namespaces with loopback and an empty `/run`, in which `setUp` then runs. They last
 * as long as one process that reads from this one, so nothing runs on even if the tests are killed.
 */
export function holdNamespaces(env: NodeJS.ProcessEnv, setUp = '') {
  const script = `ip link set lo up; mount -t tmpfs tmpfs /run\n${setUp}\necho ready; cat; exit`;
  const unshare = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc', '--propagation', 'slave'];
  const holder = startProcess('unshare', [...unshare, 'sh', '-ec', script], {
    stdio: 'pipe',
    env,
    detached: true,
  });
  const links = `/proc/${holder.child.pid}/ns`;
  return {
    /** Arguments for `nsenter`. */
    enter: [`--net=${links}/net`, `--mount=${links}/mnt`, `--pid=${links}/pid_for_children`],
    async ready(): Promise<void> {
      await until('the namespaces', () => holder.output());
      if (!holder.output().startsWith('ready')) throw new Error(holder.output().trim());
    },
    async end(): Promise<void> {
      holder.child.stdin?.end();
      await holder.exited;
    },
  };
}

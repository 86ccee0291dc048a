import type { Exit } from '@dymploy/runner-contract';
import type { V1ContainerStatus, V1Pod } from '@kubernetes/client-node';

export function statusesOf({ status }: V1Pod): V1ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

/** The container's image as it was asked for; its status may give another of that image's names. */
export function imageOf({ spec }: V1Pod, container: string): string {
  const containers = [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
  return containers.find(({ name }) => name === container)?.image ?? '';
}

export function exitOf(pod: V1Pod, container: string): Exit | undefined {
  const ended = statusesOf(pod).find(({ name }) => name === container)?.state?.terminated;
  return ended && { code: ended.exitCode, outOfMemory: ended.reason === 'OOMKilled' };
}

/** Why the pod can do no more work, if so. */
export function lossOf(pod: V1Pod): string | undefined {
  const { metadata, status } = pod;
  const lost = (what: string) => `the pod ${metadata?.name} ${what}: run the job again`;
  const disruption = status?.conditions?.find((it) => it.type === 'DisruptionTarget' && it.status === 'True');
  if (disruption) return lost(`was evicted (${disruption.reason}: ${disruption.message})`);
  if (status?.reason === 'Evicted') return lost(`was evicted (${status.message})`);
  if (metadata?.deletionTimestamp) return lost('was deleted');
  if (status?.phase !== 'Failed' && status?.phase !== 'Succeeded') return undefined;
  if (status.reason) return lost(`was stopped (${status.reason}: ${status.message})`);
  const unprepared = status.initContainerStatuses?.find(({ state }) => state?.terminated?.exitCode);
  return unprepared ? cannotRun(pod, unprepared) : lost('was stopped on its node');
}

export function cannotRun(pod: V1Pod, { name, state }: V1ContainerStatus): string {
  const { message = '', reason } = state?.terminated ?? state?.waiting ?? {};
  const why = /"sh": executable file not found/.test(message)
    ? 'it has no sh on its PATH; use an image with a shell, such as its alpine or debug variant'
    : message.trim() || reason;
  return `the image ${imageOf(pod, name)} cannot run on the cluster: ${why}`;
}

/** What a pod that has not started is waiting for. */
export function delayOf(pod: V1Pod): string {
  const unscheduled = unschedulable(pod);
  if (unscheduled) return `it is unschedulable: ${unscheduled}`;
  if (!pod.spec?.nodeName) return 'no scheduler gave it a node';
  const { name, state } = statusesOf(pod).find((status) => status.state?.waiting) ?? {};
  const { reason, message = 'a pull, a volume or the network is not ready' } = state?.waiting ?? {};
  return name
    ? `${imageOf(pod, name)} is at ${reason}: ${message}`
    : `${pod.spec.nodeName} has not started it`;
}

export function unschedulable({ status }: V1Pod): string | undefined {
  return status?.conditions?.find((it) => it.type === 'PodScheduled' && it.status === 'False')?.message;
}

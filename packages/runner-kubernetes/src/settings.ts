import type { ClusterParams } from '@dymploy/config';
import { MINUTE } from '@dymploy/core';
import type {
  BackendOptions,
  Build,
  BuildBackend,
  DockerfileImage,
  Reporter,
} from '@dymploy/runner-contract';

/** Builds Dockerfile images outside the cluster. */
export interface ImageBuilder extends Omit<BuildBackend, 'open' | 'check'> {
  /** Builds `build.image`, pushes it to `repository` and resolves to a reference with its digest. */
  publish(
    build: Build & { image: DockerfileImage },
    to: { repository: string; reporter: Reporter; signal: AbortSignal },
  ): Promise<string>;
}

export interface Settings extends BackendOptions, ClusterParams {
  builder?: ImageBuilder;
  /** Milliseconds that the cluster has to answer. */
  patience: number;
  /** Milliseconds that a service has to get ready. */
  readyTimeout: number;
}

export type KubernetesOptions = BackendOptions & ClusterParams & Partial<Settings>;

export function withDefaults(options: KubernetesOptions): Settings {
  return { patience: MINUTE, readyTimeout: 2 * MINUTE, ...options };
}

export const INSTANCE_LABEL = 'dymploy.instance';
export const JOB_LABEL = 'dymploy.job';
/** What the NetworkPolicies select. */
export const NETWORK_LABEL = 'dymploy.network';

export type Network = Build['network'] | 'public';

export function networkOf({ network, untrusted }: Build): Network {
  return untrusted && network === 'default' ? 'public' : network;
}

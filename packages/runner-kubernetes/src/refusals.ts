import { UserError } from '@dymploy/core';
import type { Build } from '@dymploy/runner-contract';
import type { Settings } from './settings.ts';

/** Names everything that a build asks for and these settings cannot give. */
export function refuseUnsupported(build: Build, settings: Settings): void {
  const dockerfile = 'dockerfile' in build.image;
  const problems = [
    build.caches.length > 0 &&
      !settings.storage_class &&
      'build.cache needs volumes on the cluster: set runner.params.storage_class, or remove the caches',
    dockerfile &&
      !(settings.image_builder && settings.builder) &&
      'build.image.dockerfile needs a Docker engine and a registry: set runner.params.image_builder, or use build.image.from',
    dockerfile &&
      settings.image_pull_secrets.length > 0 &&
      !mayUseLogins(build) &&
      "a pull request cannot use build.image.dockerfile beside other images, since the pod's login for the built image would serve them too: build it from a branch",
    build.limits.nofile &&
      'build.limits.nofile cannot be set for a pod: remove it, and use ulimit -n in the step',
    build.untrusted &&
      !settings.nodes_have_no_logins &&
      "a fork's pull request could use a private image through a node's own registry login: if the nodes have none, set runner.params.nodes_have_no_logins",
  ].filter(Boolean);
  if (problems.length > 0) throw new UserError(problems.join('\n'));
}

/** Logins serve a whole pod, so a pull request gets them only if it names no image of its own choice. */
export function mayUseLogins({ untrusted, withoutLogins, image, steps, services }: Build): boolean {
  if (!untrusted && !withoutLogins) return true;
  return 'dockerfile' in image && services.length === 0 && steps.every((step) => !step.image);
}

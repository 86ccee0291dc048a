import type { ControlPlane, Host } from '@dymploy/control-plane';
import { type Job, type Revision, repositoryName } from '@dymploy/core';
import { audit, type Caller } from '../audit.ts';
import { buildJob, jobOperations } from '../operations/jobs.ts';
import { audited } from '../operations/support.ts';
import type { Parts } from '../parts.ts';

const DYMMER: Caller = { via: 'control plane' };

/** `undefined` when it is off, and its package is then never loaded. */
export async function controlPlaneFor(parts: Parts): Promise<ControlPlane | undefined> {
  const { config } = parts.workshop.wiring();
  const { control_plane } = config;
  if (!control_plane) return undefined;
  const { openControlPlane } = await import('@dymploy/control-plane');
  return openControlPlane({
    config: { ...config, control_plane },
    host: hostOver(parts),
    logger: parts.logger,
  });
}

function hostOver(parts: Parts): Host {
  const { queue, intake, workshop, logger } = parts;
  const { abort } = jobOperations(parts);
  return {
    jobs: queue,
    enqueue(repository, ref, claim) {
      const fields = { repo: repositoryName(repository), ref };
      const more = ({ id, commit, origin }: Job) => ({ commit, job: id, app: origin?.app });
      const makeJob = async (revision: Revision) =>
        buildJob(workshop.wiring(), revision, await claim(revision));
      return audited(parts, { caller: DYMMER, action: 'control-plane job', fields, more }, () =>
        intake.admitRef(repository, ref, makeJob, { build: true }),
      );
    },
    abort: (id, reason) => abort(id, reason, DYMMER),
    findInstallation: async (repository, signal) =>
      workshop.wiring().forges.get(repository.provider)?.provider.findInstallation?.(repository, signal),
    audit: (action, fields, user) =>
      audit(logger, user ? { via: 'command line', user } : DYMMER, action, fields),
  };
}

import { parseRepositoryName, repositoryName } from '@dymploy/core';
import { type Bucket, type BucketOwner, deployToBucket, markOf, type OpenUpload } from '@dymploy/deploy';
import { coversRepository } from '@dymploy/policy';
import type { RunContext } from '@dymploy/runner-contract';
import type { Delivery } from './delivery.ts';
import type { History } from './history.ts';
import { openKept } from './kept.ts';
import type { Services } from './services.ts';

/** Verifies the artifact. The result publishes it, and keeps its uploads in parts in the ledger meanwhile. */
export async function bucketSender(
  services: Services,
  delivery: Delivery,
  bucket: Bucket,
  context: RunContext,
) {
  const { name, run, plan } = delivery;
  const artifact = delivery.artifact ?? (await openKept(services, run.holder.job, run.revision)).artifact;
  const owner = ownerIn(services, delivery);
  const change = (openUploads: (known?: OpenUpload[]) => OpenUpload[] | undefined) =>
    services.ledger.change(run.revision, name, (history) => ({
      ...history,
      openUploads: openUploads(history.openUploads),
    }));
  return async (before: History) => {
    let opened = false;
    const onOpen = (upload: OpenUpload) => {
      opened = true;
      return change((known = []) => [...known, upload]);
    };
    const outcome = await deployToBucket({ bucket, owner, target: name, artifact, plan, onOpen }, context);
    if (opened && !outcome.failure) await change(() => before.openUploads);
    return outcome;
  };
}

/** The bucket holds no names, so they come from the ledger. */
function ownerIn({ ledger, findTarget }: Services, { name, run, takeOver }: Delivery): BucketOwner {
  async function lookUp(mark: string) {
    const owners = (await ledger.list()).flatMap(({ repository: shown, target }) => {
      const repository = parseRepositoryName(shown);
      const config = findTarget(target)?.config;
      if (!repository || config?.kind === 'ssh' || markOf(repository, target) !== mark) return [];
      return {
        name: `${shown} on target ${target}`,
        retired: !coversRepository(config?.allow ?? [], repository),
      };
    });
    const unknown = { name: 'a repository or target that is not known here', retired: false };
    return owners.find(({ retired }) => !retired) ?? owners[0] ?? unknown;
  }
  const own = { mark: markOf(run.revision, name), name: `${repositoryName(run.revision)} on target ${name}` };
  return { ...own, lookUp, takeOver };
}

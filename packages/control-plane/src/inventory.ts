import type { TargetConfig } from '@dymploy/config';
import { isGlob, type Repository, repositoryKey, unlessAborted, withDeadline } from '@dymploy/core';
import pLimit from 'p-limit';
import type { Context } from './context.ts';

const LOOK_UPS_AT_ONCE = 4;

/** What this server could deploy to, with no key, path or secret. A look-up that fails leaves its field out. */
export function gatherInventory(context: Context, closed: AbortSignal) {
  const targets = Object.entries(context.config.targets).sort(([a], [b]) => (a < b ? -1 : 1));
  const deadline = {
    milliseconds: context.timing.gathering,
    expired: () => new Error('too slow'),
    signal: closed,
  };
  return withDeadline(deadline, async (signal) => {
    const findInstallation = async (repository: Repository) => {
      if (signal.aborted || isGlob(repository.repo)) return undefined;
      return unlessAborted(context.host.findInstallation(repository, signal), signal).catch(() => undefined);
    };
    const machines = Promise.all(targets.map(([name, target]) => describeTarget(context, name, target)));
    const repositories = await pLimit(LOOK_UPS_AT_ONCE).map(
      grantsOf(targets),
      async ({ repository, branches }) => ({
        provider: repository.provider,
        owner: repository.owner,
        name: repository.repo,
        branches: sorted([...branches.values()].flat()),
        targets: [...branches.keys()],
        // The two lists above do not say which branch may reach which target.
        branches_by_target: Object.fromEntries(branches),
        installation_id: await findInstallation(repository),
      }),
    );
    return { schema_version: 1, targets: await unlessAborted(machines, closed), repositories };
  });
}

async function describeTarget({ resolve, timing }: Context, name: string, target: TargetConfig) {
  if (target.kind === 's3') return { name, kind: 's3', has_secrets: false };
  const { host, port, user, secrets } = target;
  const addresses = await resolve(host, timing.gathering);
  return { name, kind: 'ssh', has_secrets: Boolean(secrets), host, port, user, addresses };
}

/** Each repository of the `allow` rules, with its branches by target. */
function grantsOf(targets: [string, TargetConfig][]) {
  const grants = new Map<string, { repository: Repository; branches: Map<string, string[]> }>();
  for (const [name, { allow }] of targets) {
    for (const { provider, owner, repositories, branches } of allow) {
      for (const repo of repositories) {
        const repository = { provider, owner, repo };
        const grant = grants.get(repositoryKey(repository)) ?? { repository, branches: new Map() };
        grants.set(repositoryKey(repository), grant);
        grant.branches.set(name, sorted([...(grant.branches.get(name) ?? []), ...branches]));
      }
    }
  }
  return [...grants.values()];
}

function sorted(names: string[]): string[] {
  return [...new Set(names)].sort();
}

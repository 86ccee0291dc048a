import type { Application } from '@dymploy/control-plane';
import { UserError } from '@dymploy/core';
import { quoted, repositoryNameOf } from './wording.ts';

type Statement = Partial<Record<'repository' | 'environment' | 'owner' | 'project', string>> &
  Partial<Record<'branch' | 'tag' | 'target' | 'installation', string[]>>;

/** Of the first five flags, one that is left out states that there is none. */
export function requireStated(application: Application, stated: Statement): void {
  const { repository, targets } = application;
  const installations = repository.installation_ids?.map(String);
  const facts: [flag: string, given: Values, defined: Values][] = [
    ['repository', stated.repository?.toLowerCase(), repositoryNameOf(application).toLowerCase()],
    ['environment', stated.environment, application.environment],
    ['branch', stated.branch, repository.branches],
    ['tag', stated.tag, repository.tags],
    ['target', stated.target, targets?.map(({ name }) => name)],
    ['owner', stated.owner ?? application.owner_id, application.owner_id],
    ['project', stated.project ?? application.project_id, application.project_id],
    ['installation', stated.installation ?? installations, installations],
  ];
  const differences = facts
    .map(([flag, given, defined]) => [flag, listed(given), listed(defined)])
    .filter(([, given, defined]) => given !== defined)
    .map(([flag, given, defined]) => `\n  - --${flag}: you gave ${given}, and Dymmer has ${defined}`);
  if (differences.length === 0) return;
  throw new UserError(
    `the flags differ from the definition, so nothing was accepted:${differences.join('')}`,
  );
}

type Values = string | string[] | null | undefined;

function listed(values: Values): string {
  const names = new Set([values ?? []].flat().filter(Boolean));
  return names.size > 0 ? quoted([...names].sort()) : 'none';
}

import { isValidRepository } from '@dymploy/core';
import { checked, flag, integer, list, section, text } from '../reading/builders.ts';
import { glob, refGlob } from '../reading/values.ts';

export function providerName(description?: string) {
  const expected = 'a name of lowercase letters, digits and -, starting with a letter';
  return text(expected, { pattern: '^[a-z][a-z0-9-]*$', maxLength: 32, description });
}

const owner = checked(
  text('an owner', { description: 'The user, organisation or group (`group/sub`, `~user`). Not a pattern.' }),
  (owner, place) => {
    if (isValidRepository({ provider: 'any', owner, repo: 'any' })) return;
    place.reject('must be the exact name of a user, organisation or group; write one rule for each owner');
  },
);

const repository = checked(glob(), (pattern, place) => {
  if (pattern.includes('/'))
    place.reject('must be the bare name: what comes before the last / belongs in owner');
});

export const RuleSchema = checked(
  section(
    {
      provider: providerName('The name of an entry of `webhooks`.'),
      owner,
      repositories: list(repository, { minItems: 1, description: 'Repository names, without the owner.' }),
      branches: list(refGlob(), { description: 'The branches that are allowed.' }),
      tags: list(refGlob(), { description: 'The tags that are allowed.' }),
      installations: list(integer(), {
        description: 'If given, the event must come through one of these GitHub App installations.',
      }),
      pull_requests: list(refGlob(), {
        description: 'Pull requests into these branches are built. Only in `policy`.',
      }),
      forks: flag({ description: 'Also build pull requests from forks. Needs `pull_requests`.' }),
    },
    { title: 'rule' },
  ),
  ({ forks }, place) => {
    if (forks && !place.has('pull_requests')) place.at('forks').rejectKey('needs pull_requests beside it');
    if (!['branches', 'tags', 'pull_requests'].some((key) => place.has(key) || place.at(key).rejected)) {
      place.report('allows nothing: list branches or tags, such as branches: [main]');
    }
  },
);

/** Rules that hand out something which a pull request never gets. */
export function allowRules(description: string) {
  const rule = checked(RuleSchema, (_, place) => {
    if (!place.has('pull_requests')) return;
    place.at('pull_requests').rejectKey('belongs in policy: a pull request never deploys and gets no secret');
  });
  return list(rule, { minItems: 1, description });
}

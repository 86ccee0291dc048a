import { checked, described, flag, glob, list, optional, refGlob, section } from '@dymploy/config';
import type { TArray, TUnsafe } from 'typebox';

const MOST_PATTERNS = 100;

/** Refuses the forms that other tools take and that would quietly never match here. */
const pathPattern = checked(glob(300), (pattern, place) => {
  const segments = pattern.split('/');
  if (pattern.startsWith('!'))
    place.reject('a pattern cannot be negated: list it in paths_ignore, without the !');
  else if (segments[0] === '' || segments.includes('.') || segments.includes('..')) {
    place.reject(
      "must start at the repository's root, such as src/**, with no / in front and no . or .. part",
    );
  } else if (segments.some((segment) => segment.includes('**') && segment !== '**')) {
    place.reject('** must stand alone between slashes, as in **/*.md');
  } else if (/\{[^}]*,/.test(pattern)) place.reject('{a,b} is not supported: write one pattern for each');
});

const refs = (description: string) => selection(list(refGlob(), { maxItems: MOST_PATTERNS, description }));
const paths = (description: string) => list(pathPattern, { maxItems: MOST_PATTERNS, description });

const ConditionSchema = section(
  {
    branches: refs('Applies to pushes of these branches.'),
    tags: refs('Applies to pushes of these tags.'),
    pull_request: optional(flag({ description: '`true`: applies to pull requests. `false`: never does.' })),
    paths: selection(paths('Applies only if one of these files changed.')),
    paths_ignore: paths('Changes to these files do not count.'),
  },
  { title: 'condition' },
);

export function stepCondition(description: string) {
  return optional(described(ConditionSchema, description));
}

export function deployCondition(description: string) {
  return optional(
    checked(described(ConditionSchema, description), ({ pull_request }, place) => {
      if (pull_request) place.at('pull_request').reject('a pull request never deploys: remove this key');
    }),
  );
}

/** `branches: []` reads as "never", but would be the same as no condition and so deploy every branch. */
function selection(patterns: TArray<TUnsafe<string>>) {
  return checked(patterns, (_, place) => {
    const { tree } = place;
    const writtenEmpty = tree?.kind === 'list' && tree.at && tree.items.length === 0;
    if (writtenEmpty) place.reject('must not be empty: list a pattern, or remove the key');
  });
}

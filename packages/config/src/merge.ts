import { Place } from './reading/place.ts';
import type { Problem } from './reading/problems.ts';
import type { Tree } from './reading/tree.ts';

const JOINED_LISTS = ['policy'];
const JOINED_MAPS = ['webhooks', 'targets', 'build_secrets'];

/** Joins the files into one document, in which every value still knows its own file and line. */
export function mergeTrees(trees: Tree[], problems: Problem[]): Tree {
  const merged = new Map<string, Tree>();
  for (const tree of trees) {
    const root = Place.root(tree, problems);
    if (tree.kind === 'list' || tree.kind === 'scalar') root.reject('must be a map of keys and values');
    if (tree.kind !== 'map') continue;
    for (const [key, value] of tree.entries) {
      const earlier = merged.get(key);
      if (!earlier || earlier.kind === 'null') merged.set(key, value);
      else if (value.kind !== 'null') join(key, earlier, value, root.at(key));
    }
  }
  return { kind: 'map', entries: merged };
}

function join(key: string, earlier: Tree, later: Tree, place: Place): void {
  if (JOINED_LISTS.includes(key)) {
    if (later.kind !== 'list') place.reject('must be a list: start each entry with "- "');
    else if (earlier.kind === 'list') earlier.items = earlier.items.concat(later.items);
  } else if (!JOINED_MAPS.includes(key)) {
    rejectRepeat(earlier, place);
  } else if (later.kind !== 'map') {
    place.reject('must be a map of names and their settings');
  } else if (earlier.kind === 'map') {
    for (const [name, entry] of later.entries) {
      const taken = earlier.entries.get(name);
      if (taken) rejectRepeat(taken, place.at(name));
      else earlier.entries.set(name, entry);
    }
  }
}

function rejectRepeat({ keyAt }: Tree, place: Place): void {
  place.rejectKey(`is already set in ${keyAt?.file}, line ${keyAt?.line}: keep it in one file`);
}

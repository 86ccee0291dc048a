// Many may publish to one path, as long as none replaces an object of another.
import { counted, type Repository, repositoryKey, sha256Of } from '@dymploy/core';
import { EXIT, JobFailure, type Reporter } from '@dymploy/runner-contract';
import type { Comparison } from './bucket.ts';
import { printable } from './keys.ts';

/** One repository on one target. */
export interface BucketOwner {
  mark: string;
  name: string;
  /** Words for another's mark, and whether that owner can no longer deploy. */
  lookUp(mark: string): Promise<{ name: string; retired: boolean }>;
  /** Makes every object of the artifact its own, whoever put it there. */
  takeOver?: boolean;
}

/** Whoever can read an object can read its mark, so it is too short to single out a name. */
export function markOf(repository: Repository, target: string): string {
  return sha256Of(`${repositoryKey(repository)} ${target}`).slice(0, 4);
}

/** Refuses with exit 4 if one of them is another's. A retired owner's objects pass to whoever names them. */
export async function keysToWrite(
  { changed, foreign }: Comparison,
  { owner, reporter }: { owner?: BucketOwner; reporter: Reporter },
): Promise<Set<string>> {
  if (!owner) return changed;
  const taken: { keys: string[]; from: string }[] = [];
  for (const mark of new Set(foreign.values())) {
    const { name, retired } = await owner.lookUp(mark);
    const keys = [...foreign.keys()].filter((key) => foreign.get(key) === mark);
    const disputed = keys.filter((key) => changed.has(key));
    if (owner.takeOver || retired) taken.push({ keys, from: name });
    else if (disputed.length > 0) {
      throw new JobFailure(
        EXIT.refused,
        `${owner.name} would replace ${describe(disputed, name)}: give each its own path, or take them over with dymploy retry --force`,
      );
    }
  }
  for (const { keys, from } of taken) reporter.log(`taking over ${describe(keys, from)}`);
  return new Set([...changed, ...taken.flatMap(({ keys }) => keys)]);
}

function describe(keys: string[], owner: string): string {
  return `${counted(keys.length, 'object')} of ${owner}, such as ${printable(keys.sort()[0] ?? '')}`;
}

// Many may publish to one path, as long as none replaces an object of another.
import { counted, type Repository, repositoryKey, sha256Of } from '@dymploy/core';
import { EXIT, JobFailure, type Reporter } from '@dymploy/runner-contract';
import type { Comparison } from './bucket.ts';
import { printable } from './keys.ts';

/** One repository on one target. */
export interface BucketOwner {
  mark: string;
  /** Words for a mark, its own or another's. */
  nameOf(mark: string): Promise<string>;
  /** Makes every object of the artifact its own, whoever put it there. */
  takeOver?: boolean;
}

/** Whoever can read an object can read its mark, so it is too short to single out a name. */
export function markOf(repository: Repository, target: string): string {
  return sha256Of(`${repositoryKey(repository)} ${target}`).slice(0, 4);
}

/** Refuses with exit 4 if one of them is another's. */
export async function keysToWrite(
  { changed, foreign }: Comparison,
  { owner, reporter }: { owner?: BucketOwner; reporter: Reporter },
): Promise<Set<string>> {
  const disputed = [...foreign].filter(([key]) => owner?.takeOver || changed.has(key)).sort();
  const [first] = disputed;
  if (!owner || !first) return changed;
  const [key, mark] = first;
  const count = disputed.filter(([, other]) => other === mark).length;
  const what = `${counted(count, 'object')} of ${await owner.nameOf(mark)}, such as ${printable(key)}`;
  if (owner.takeOver) {
    reporter.log(`taking over ${what}`);
    return new Set([...changed, ...foreign.keys()]);
  }
  throw new JobFailure(
    EXIT.refused,
    `${await owner.nameOf(owner.mark)} would replace ${what}: give each its own path, or take them over with dymploy retry --force`,
  );
}

import { type Revision, shortCommit } from '@dymploy/core';
import type { Manifest, Step } from '@dymploy/manifest';
import { matchesPaths, matchesRef, needsPaths } from '@dymploy/policy';

export interface ChosenStep {
  step: Step;
  name: string;
  /** Its place among all steps of the manifest, from 0. */
  position: number;
  /** Steps of one `parallel` entry share it. */
  stage: number;
  skipped?: { by: 'ref' | 'paths'; why: string };
}

export interface PathFacts {
  lastSuccesses(): Promise<Map<number, string>>;
  changedSince(commit: string): Promise<string[] | undefined>;
  manifestFile: string;
}

/** Every step of the manifest, marked where its condition excludes it. Without `paths`, none is skipped by paths. */
export async function chooseSteps(
  manifest: Manifest,
  revision: Revision,
  paths: PathFacts | undefined,
): Promise<ChosenStep[]> {
  const steps: ChosenStep[] = manifest.build.steps
    .flatMap((entry, stage) =>
      ('parallel' in entry ? entry.parallel : [entry]).map((step) => ({ step, stage })),
    )
    .map((entry, position) => ({ ...entry, position, name: entry.step.name ?? `step ${position + 1}` }));

  let lastSuccesses: Map<number, string> | undefined;
  for (const chosen of steps) {
    const { when } = chosen.step;
    if (!matchesRef(when, revision)) {
      const subject = revision.pullRequest ? `pull request ${revision.pullRequest.number}` : revision.ref;
      chosen.skipped = { by: 'ref', why: `its condition excludes ${subject}` };
    } else if (paths && when && needsPaths(when)) {
      lastSuccesses ??= await paths.lastSuccesses();
      const since = lastSuccesses.get(chosen.position);
      // The same commit comes again only when someone asks for it, as with a retry.
      const changed = since && since !== revision.commit && (await paths.changedSince(since));
      if (changed && !changed.includes(paths.manifestFile) && !matchesPaths(when, changed)) {
        chosen.skipped = {
          by: 'paths',
          why: `none of its paths changed since it passed at ${shortCommit(since)}`,
        };
      }
    }
  }
  return steps;
}

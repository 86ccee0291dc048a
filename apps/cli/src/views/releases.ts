import { type Release, type RollbackPlan, shortCommit, splitRef, type TargetReleases } from '@dymploy/core';
import { isTerminal, paint, paintState } from '../terminal/style.ts';
import { lockText } from './status.ts';
import { ago, timestamp } from './time.ts';

const STATE_NOTES: Partial<Record<TargetReleases['state'], string>> = {
  empty: ' (nothing has been deployed)',
  failed: ' (a later deployment failed and was not reverted)',
  unverified: ' (a deployment was cut off, or dymploy try deployed there)',
};

export function releaseList(targets: TargetReleases[]): string[] {
  if (targets.length === 0) return ['nothing has been deployed'];
  return targets.flatMap(({ repository, target, state, lock, held, live, kept }) => [
    `${paint('bold', `${repository} on ${target}`)}: ${paintState(state)}${STATE_NOTES[state] ?? ''}`,
    ...(lock ? [`  ${paintState('locked', lockText(lock))}`] : []),
    ...(held ? [releaseLine(paintState('held'), held)] : []),
    ...(live ? [releaseLine(paintState('live'), live)] : []),
    ...kept.map((release) => releaseLine('kept', release)),
  ]);
}

export function planLine({ target, from, to, method }: RollbackPlan): string {
  return `${target}: ${from ? `from ${describe(from)} ` : ''}to ${describe(to)}: ${method}`;
}

function releaseLine(role: string, release: Release): string {
  return `  ${role} ${describe(release)}  ${isTerminal ? ago(release.at) : timestamp(release.at)}  (${release.job})`;
}

function describe({ number, ref, commit }: Release): string {
  return `#${number} (${splitRef(ref).name} at ${shortCommit(commit)})`;
}

import { type Release, type StepTiming, safeLine, splitRef } from '@dymploy/core';
import { jobLink } from '../router.ts';
import { ago, fullTime } from '../time.ts';
import { Icon } from './icons.tsx';

/** Someone else's text, which cannot reorder itself or its neighbours. */
export function Text({ children }: { children: string }) {
  return <bdi>{safeLine(children, false)}</bdi>;
}

export function Ref({ name: ref }: { name: string }) {
  const { kind, name } = splitRef(ref);
  return (
    <span class="ref" title={safeLine(ref, false)}>
      <Icon shape={kind === 'tag' ? 'tag' : 'branch'} />
      <Text>{name}</Text>
    </span>
  );
}

export function Commit({ id }: { id: string }) {
  return (
    <code class="commit" title={id}>
      {id.slice(0, 8)}
    </code>
  );
}

export function When({ time }: { time: string }) {
  return (
    <time dateTime={time} title={fullTime(time)}>
      {ago(time)}
    </time>
  );
}

export function RunLink({ run }: { run: Pick<Release, 'job' | 'number'> }) {
  return <a href={jobLink(run.job)}>#{run.number}</a>;
}

/** `provider/owner/repo`, with the weight on the last part. */
export function RepositoryName({ name }: { name: string }) {
  const cut = name.lastIndexOf('/') + 1;
  return (
    <span class="repository-name">
      <span>{name.slice(0, cut)}</span>
      {name.slice(cut)}
    </span>
  );
}

/** With its phase where the name alone could mislead, as for a step that is run again to undo. */
export function titleOf({ name, phase }: StepTiming): string {
  const isPlain = [name, 'build', 'steps', 'release'].includes(phase);
  return isPlain ? name : `${phase.replaceAll('_', ' ')}: ${name}`;
}

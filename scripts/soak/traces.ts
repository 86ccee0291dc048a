// Signs of work that do not come from the daemon: the engine's events, and a journal on the target.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { dockerClient } from '@dymploy/testkit/docker';
import type { Trace } from './history.ts';

const entry = (what: string) => `echo "$DYMPLOY_JOB $(date +%s%3N) ${what}" >>"$HOME/journal"`;

export const FIRST_REMOTE_STEP = entry('deployment');

/** Brief, unless the daemon is killed meanwhile: then it goes on, as a long migration would. */
export const LINGERING_REMOTE_STEP = `kills=$(cat kills)
for beat in $(seq 600); do
  ${entry('command')}; sleep 0.1
  [ $beat -lt 3 ] || [ "$(cat kills)" != "$kills" ] || break
done`;

export async function watchWork(home: string) {
  const [journal, kills] = [join(home, 'journal'), join(home, 'kills')];
  for (const file of [journal, kills]) writeFileSync(file, '');
  const filters = { type: ['container' as const], event: ['start', 'die'], label: ['dymploy.job'] };
  const events = (await (await dockerClient(undefined, 0)).getEvents({ filters })) as Readable;
  const containers: Trace[] = [];
  createInterface(events)
    .on('error', () => {})
    .on('line', (line) => {
      const { Action, Actor, timeNano } = JSON.parse(line);
      containers.push({
        job: Actor.Attributes['dymploy.job'],
        at: timeNano / 1e6,
        what: `container ${Action}`,
      });
    });

  return {
    noteKill: () => appendFileSync(kills, '.'),
    traces(): Trace[] {
      const lines = readFileSync(journal, 'utf8').matchAll(/^(\S+) (\d+) (.+)$/gm);
      return [
        ...containers,
        ...Array.from(lines, ([, job = '', at, what = '']) => ({ job, at: Number(at), what })),
      ];
    },
    stop: () => void events.destroy(),
  };
}

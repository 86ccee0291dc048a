import { readFileSync } from 'node:fs';
import type { Bench } from './bench.ts';

/** Does its work once, checks it, and resolves to its figure. Round 0 is the warm-up. */
export type Contender = (round: number) => Promise<number>;

/** Each contender's median. They take turns, so that a change in the machine's load falls on all of them. */
export async function inTurn<Name extends string>(
  { rounds }: Pick<Bench, 'rounds'>,
  contenders: Record<Name, Contender>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Contender>(contenders).map(([name, run]) => ({
    name,
    run,
    figures: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { run, figures } of entries) figures.push(await run(round));
  }
  const medians = entries.map(({ name, figures }) => [name, median(figures.slice(1))]);
  return Object.fromEntries(medians);
}

export async function timed<Result>(work: () => Promise<Result>): Promise<{ time: number; result: Result }> {
  const started = performance.now();
  const result = await work();
  return { time: performance.now() - started, result };
}

export const median = (figures: number[]) => percentile(figures, 50);

export function percentile(figures: number[], rank: number): number {
  return figures.toSorted((a, b) => a - b)[Math.ceil((figures.length * rank) / 100) - 1] ?? Number.NaN;
}

/** A process's resident memory in MB, now or at its peak. */
export function memoryOf(pid: number | undefined, field: 'VmRSS' | 'VmHWM'): number {
  return (statusField(`/proc/${pid}/status`, field) * 1024) / 1e6;
}

/** How often a process's main thread has gone to sleep. */
export function wakeUpsOf(pid: number | undefined): number {
  return statusField(`/proc/${pid}/status`, 'voluntary_ctxt_switches');
}

function statusField(path: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readFileSync(path, 'utf8'))?.[1]);
}

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

import { readdirSync, readFileSync } from 'node:fs';
import { formatBytes, KIB, MIB } from '@dymploy/core';
import type { Soak } from '../part.ts';
import type { Rig } from '../rig.ts';

/** The collector lets the heap swing by about this much. */
const MEMORY_SLACK = 48 * MIB;
const FILE_SLACK = 4;

export interface Usage {
  memory: number;
  peakMemory: number;
  files: number;
}

export function usageOf(rig: Rig): Usage {
  const folder = `/proc/${rig.process().child.pid}`;
  const status = readFileSync(`${folder}/status`, 'utf8');
  const bytes = (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * KIB;
  return { memory: bytes('VmRSS'), peakMemory: bytes('VmHWM'), files: readdirSync(`${folder}/fd`).length };
}

/** Compares the last third of the samples with the first, in which the daemon warms up. */
export function growth(samples: Usage[]): string[] {
  const third = Math.ceil(samples.length / 3);
  const grown = (key: keyof Usage) => {
    const values = samples.map((sample) => sample[key]);
    return Math.min(...values.slice(-third)) - Math.max(...values.slice(0, third));
  };
  return [
    ...(grown('memory') <= MEMORY_SLACK ? [] : [`memory grew by ${formatBytes(grown('memory'))}`]),
    ...(grown('files') <= FILE_SLACK ? [] : [`${grown('files')} more files are open`]),
  ];
}

export function checkFlatness({ check, note }: Soak, samples: Usage[]): void {
  check('memory and open files stay flat', growth(samples));
  note(`MiB at each tenth: ${samples.map(({ memory }) => Math.round(memory / MIB)).join(' ')}`);
  note(`open files at each tenth: ${samples.map(({ files }) => files).join(' ')}`);
}

import type { BuildParams } from '@dymploy/config';
import { counted, formatDuration, formatMemory, GIB, MIB } from '@dymploy/core';
import type { Manifest } from '@dymploy/manifest';
import { EXIT, JobFailure } from '@dymploy/runner-contract';

type Limits = BuildParams['limits'];

/** Docker starts no container with less. */
const LEAST_MEMORY = 6 * MIB;
const FORMATS = { cpus: String, memory: formatMemory, timeout: formatDuration, nofile: String };

/** The server's limits are the default and the ceiling. */
export function resolveLimits(asked: Manifest['build']['limits'], server: Limits): Limits {
  const limits = { ...server };
  const problems: string[] = [];
  for (const key of Object.keys(FORMATS) as (keyof typeof FORMATS)[]) {
    const [value, ceiling, format] = [asked[key], server[key], FORMATS[key]];
    if (value === undefined) continue;
    limits[key] = value;
    if (ceiling === undefined || value <= ceiling) continue;
    problems.push(
      `build.limits.${key} is ${format(value)}, above this server's ${format(ceiling)}: lower it, or raise runner.params.limits.${key}`,
    );
  }
  if (problems.length > 0) throw new JobFailure(EXIT.manifest, problems.join('\n'));
  return limits;
}

export interface MemoryShares {
  services: number[];
  /** For each step of a stage in which this many run together. */
  step(together: number): number;
}

/** Divides memory so that what runs together never adds up to more than the build's limit. */
export function shareMemory(asked: (number | undefined)[], limit: number): MemoryShares {
  const named = sum(asked.map((memory) => memory ?? 0));
  const unnamed = asked.filter((memory) => memory === undefined).length;
  const usual = Math.min(GIB, wholeMebibytes((limit - named) / 2 / Math.max(1, unnamed)));
  const services = asked.map((memory) => memory ?? usual);
  const left = limit - sum(services);

  function step(together: number): number {
    if (together === 1 && services.length === 0) return limit;
    const share = wholeMebibytes(left / together);
    if (Math.min(share, unnamed > 0 ? usual : share) >= LEAST_MEMORY) return share;
    throw new JobFailure(
      EXIT.manifest,
      `${counted(services.length, 'service')} and ${counted(together, 'step')} at once do not fit the build's memory limit of ${formatMemory(limit)}: give the services less memory, run fewer steps in parallel, or raise build.limits.memory or runner.params.limits.memory`,
    );
  }
  return { services, step };
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const wholeMebibytes = (bytes: number) => Math.floor(bytes / MIB) * MIB;

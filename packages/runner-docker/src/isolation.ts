import type { HostConfig } from 'dockerode';
import type { Engine } from './engine.ts';
import type { Job } from './job.ts';

const MAX_PROCESSES = 1024;

/** The isolation and limits that every container of a job has. */
export function confined({ engine, build: { limits } }: Job, memory: number): HostConfig {
  const { info } = engine;
  return {
    CapDrop: ['ALL'],
    SecurityOpt: ['no-new-privileges'],
    PidsLimit: MAX_PROCESSES,
    Memory: memory,
    MemorySwap: memory,
    // The engine refuses less than a hundredth of a core.
    NanoCpus: info.CpuCfsQuota ? Math.round(Math.max(0.01, Math.min(limits.cpus, info.NCPU)) * 1e9) : 0,
    Ulimits: limits.nofile ? [{ Name: 'nofile', Soft: limits.nofile, Hard: limits.nofile }] : [],
    // With remapped users a step could not write to the working copy.
    UsernsMode: hasSecurityOption(engine, 'userns') ? 'host' : '',
    // Output is read as it comes. A copy on the engine's disk would be slow, unbounded and unmasked.
    LogConfig: { Type: 'none', Config: {} },
  };
}

/** The ids inside a container that stand for this process's user. A rootless engine maps it to root. */
export function stepUser(engine: Engine): { uid: number; gid: number } {
  if (hasSecurityOption(engine, 'rootless')) return { uid: 0, gid: 0 };
  return { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
}

export function warnOfMissingLimits({ engine: { info }, reporter }: Job): void {
  const missing = [!info.MemoryLimit && 'memory', !info.CpuCfsQuota && 'CPU'].filter(Boolean);
  if (missing.length === 0) return;
  reporter.log(`this engine cannot limit ${missing.join(' or ')}: give it those cgroup controllers`);
}

function hasSecurityOption({ info }: Engine, name: string): boolean {
  return info.SecurityOptions?.some((option) => option.split(',')[0] === `name=${name}`) ?? false;
}

import { execFileSync } from 'node:child_process';
import { scratchFolder } from './scratch.ts';

/** A real file system that is quick to fill. Needs root. */
export function smallDisk(bytes: number, files = 100_000): { root: string; stop(): void } {
  const root = scratchFolder('disk');
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${bytes},nr_inodes=${files}`, 'tmpfs', root]);
  return { root, stop: () => void execFileSync('umount', ['--lazy', root]) };
}

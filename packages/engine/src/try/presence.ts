import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Notes this trial among those that share a folder. `leave` says whether it was the last one. */
export function enter(root: string, id: string): { leave(): boolean } {
  const folder = join(root, 'running');
  const own = `${process.pid}-${id}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, own), '');
  return {
    leave() {
      for (const name of readdirSync(folder)) {
        if (name === own || hasEnded(Number.parseInt(name, 10))) rmSync(join(folder, name), { force: true });
      }
      return readdirSync(folder).length === 0;
    },
  };
}

/** The folder is private, so a process that this user may not signal is no trial either. */
function hasEnded(pid: number): boolean {
  if (!(pid > 0)) return false;
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}

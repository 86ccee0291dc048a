// One line at the foot of the terminal, which the next output replaces.
import { formatBytes, type Progress } from '@dymploy/core';
import { safeLine } from './safe-text.ts';
import { isCapable, isTerminal } from './style.ts';

const REDRAW_INTERVAL = 100;
const BAR_WIDTH = 20;
const ERASE_LINE = '\r\x1b[K';

let drawnAt: number | undefined;

/** Not with stdout piped: its reader may be drawing on the same terminal. */
export function showsProgress(): boolean {
  return isTerminal && isCapable && process.stderr.isTTY === true;
}

export function showProgress({ label, done, total }: Progress): void {
  const isRecent = drawnAt !== undefined && performance.now() - drawnAt < REDRAW_INTERVAL;
  if (!showsProgress() || (isRecent && done !== total)) return;
  const amount = total
    ? `[${bar(done / total).padEnd(BAR_WIDTH)}] ${formatBytes(done)} of ${formatBytes(total)}`
    : formatBytes(done);
  // A line that wraps could not be erased.
  const width = (process.stderr.columns || 80) - 1;
  const name = safeLine(label, false).slice(0, Math.max(width - amount.length - 1, 0));
  process.stderr.write(ERASE_LINE + `${name} ${amount}`.slice(0, width));
  drawnAt = performance.now();
}

export function clearProgress(): void {
  if (drawnAt !== undefined) process.stderr.write(ERASE_LINE);
  drawnAt = undefined;
}

export function bar(share: number): string {
  return '█'.repeat(Math.round(Math.min(Math.max(share, 0), 1) * BAR_WIDTH));
}

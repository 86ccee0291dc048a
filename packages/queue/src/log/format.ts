import type { LogEntry } from '@dymploy/core';

export const NEWLINE = 0x0a;
const MARKER = '[log truncated:';

/** A line for each entry. `seq` comes first, so that a search need not parse the rest. */
export function encode(entries: LogEntry[]): Buffer {
  let lines = '';
  for (const { seq, time, stream, text } of entries) {
    lines += `{"seq":${seq},"time":"${time}","stream":"${stream}","text":${JSON.stringify(text)}}\n`;
  }
  return Buffer.from(lines);
}

/** `undefined` for a line that a crash or a power cut has damaged. */
export function decode(line: string): LogEntry | undefined {
  try {
    const entry = JSON.parse(line);
    return Number.isInteger(entry.seq) ? entry : undefined;
  } catch {
    return undefined;
  }
}

export function seqAt(bytes: Buffer, lineStart: number): number | undefined {
  const match = /^\{"seq":(\d+),/.exec(bytes.toString('latin1', lineStart, lineStart + 32));
  return match ? Number(match[1]) : undefined;
}

/** Roughly what the entries take, in a file or in memory. */
export function weightOf(entries: LogEntry[]): number {
  return entries.reduce((sum, { text }) => sum + 72 + text.length, 0);
}

/**
 * The marker to put before `next` if entries are missing since `after`. It takes the last missing number, so
 * that a reader meets it wherever in the gap it stands.
 */
export function gapMarker(after: number, next: LogEntry, why = 'see queue.log_max_bytes'): LogEntry[] {
  const seq = next.seq - 1;
  if (seq <= after || (next.stream === 'system' && next.text.startsWith(MARKER))) return [];
  const text = `${MARKER} lines ${after + 1} to ${seq} are left out; ${why}]`;
  return [{ seq, time: next.time, stream: 'system', text }];
}

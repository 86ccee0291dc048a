import type { LogEntry, LogRun } from './schemas.ts';

/** Lines come in bursts with one time and stream, and are several times quicker to send and parse that way. */
export function toRuns(entries: LogEntry[]): LogRun[] {
  const runs: LogRun[] = [];
  let run: LogRun | undefined;
  for (const { seq, time, stream, text } of entries) {
    if (run?.time !== time || run.stream !== stream || run.seq + run.texts.length !== seq) {
      run = { seq, time, stream, texts: [] };
      runs.push(run);
    }
    run.texts.push(text);
  }
  return runs;
}

export function fromRuns(runs: LogRun[]): LogEntry[] {
  const entries: LogEntry[] = [];
  for (const { seq, time, stream, texts } of runs) {
    for (const [index, text] of texts.entries()) entries.push({ seq: seq + index, time, stream, text });
  }
  return entries;
}

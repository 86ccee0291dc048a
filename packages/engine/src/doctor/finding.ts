import { formatDuration, messageOf, unlessAborted, withDeadline } from '@dymploy/core';

export type Finding = { subject: string; message: string } & (
  | { state: 'ok' | 'skipped' }
  | { state: 'warning' | 'failed'; fix: string }
);

export const ok = (subject: string, message: string): Finding => ({ subject, state: 'ok', message });

export const skipped = (subject: string, message: string): Finding => ({
  subject,
  state: 'skipped',
  message,
});

export function warning(subject: string, message: string, fix: string): Finding {
  return { subject, state: 'warning', message, fix };
}

export function failed(subject: string, cause: unknown, fix: string): Finding {
  return { subject, state: 'failed', message: messageOf(cause), fix };
}

/** What every check gets. */
export interface Examination {
  /** Fires when the time for all checks is up. */
  signal: AbortSignal;
  /** The name of the daemon's user. */
  user: string;
  /** Files that are already reported as unusable. */
  badFiles: Set<string>;
}

/** `work` resolves to what is well, or to a finding of its own. Never rejects, and ends with the signal. */
export async function attempt(
  subject: string,
  { signal }: Examination,
  fix: string | ((error: unknown) => string),
  work: () => Promise<string | Finding>,
): Promise<Finding> {
  try {
    const result = await unlessAborted(work(), signal);
    return typeof result === 'string' ? ok(subject, result) : result;
  } catch (error) {
    return failed(subject, error, typeof fix === 'string' ? fix : fix(error));
  }
}

/** A finding for a check that would only repeat what is known of one of its files. */
export function blockedBy(
  subject: string,
  { badFiles }: Examination,
  paths: (string | undefined)[],
): Finding | undefined {
  const bad = paths.find((path) => path && badFiles.has(path));
  return bad ? skipped(subject, `needs ${bad}`) : undefined;
}

export function withTimeLimit<Result>(milliseconds: number, work: (signal: AbortSignal) => Promise<Result>) {
  const expired = () => new Error(`no answer within ${formatDuration(milliseconds)}`);
  return withDeadline({ milliseconds, expired }, work);
}

import { hasErrorCode, messageOf } from '@dymploy/core';

/** The daemon answered, and refused. The message is its own. */
export class ApiError extends Error {
  override name = 'ApiError';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Only `absent` means that no daemon is there. */
export type ConnectionProblem = 'absent' | 'denied' | 'timeout' | 'dropped';

/** No answer came, or only a part of one. */
export class ConnectionError extends Error {
  override name = 'ConnectionError';
  readonly problem: ConnectionProblem;

  constructor(problem: ConnectionProblem, message: string, options?: ErrorOptions) {
    super(message, options);
    this.problem = problem;
  }
}

/** Puts what the network threw in a user's words. */
export function explainFailure(cause: unknown, where: string): ApiError | ConnectionError {
  if (cause instanceof ApiError || cause instanceof ConnectionError) return cause;
  const failure = (problem: ConnectionProblem, text: string) => new ConnectionError(problem, text, { cause });
  if (hasErrorCode(cause, 'ENOENT', 'ENOTDIR', 'ECONNREFUSED')) {
    return failure('absent', `no daemon is listening at ${where}; start one with \`dymploy serve\``);
  }
  if (hasErrorCode(cause, 'EACCES', 'EPERM')) {
    return failure('denied', `no permission to use ${where}; run this as the daemon's user or as root`);
  }
  return failure('dropped', `the connection to the daemon at ${where} failed: ${messageOf(cause)}`);
}

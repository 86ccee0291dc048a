export type UserErrorCode =
  'invalid' | 'not_found' | 'forbidden' | 'conflict' | 'unprocessable' | 'unavailable';

/** A problem that the user can mend. Its message names the cause and the way out, and is shown as it is. */
export class UserError extends Error {
  override name = 'UserError';
  readonly code: UserErrorCode;

  constructor(message: string, code: UserErrorCode = 'invalid', options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses as an AggregateError with no text.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** For `.catch`: a missing file becomes `undefined`, and any other failure stays one. */
export function ignoreMissing(error: unknown): undefined {
  if (!hasErrorCode(error, 'ENOENT')) throw error;
}

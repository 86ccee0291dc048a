import { formatProblems, type Problem, sortProblems } from '@dymploy/config';
import { UserError } from '@dymploy/core';

export class ManifestError extends UserError {
  override name = 'ManifestError';
  readonly problems: Problem[];

  constructor(fileName: string, problems: Problem[]) {
    const sorted = sortProblems(problems);
    super(formatProblems(fileName, sorted));
    this.problems = sorted;
  }

  /** A problem of the file as a whole. */
  static of(file: string, message: string): ManifestError {
    return new ManifestError(file, [{ file, path: '', message }]);
  }
}

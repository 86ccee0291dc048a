import { UserError } from '@dymploy/core';

/** What the build left cannot be packed as the manifest asks. A fault of the server is not one of these. */
export class PackError extends UserError {
  override name = 'PackError';
}

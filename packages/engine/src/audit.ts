import type { Logger } from '@dymploy/core';

export interface Caller {
  via: 'socket' | 'command line' | 'control plane' | 'reload' | 'start' | 'signal';
  /** As the caller names itself. */
  user?: string;
}

export function audit(
  logger: Logger,
  { via, user }: Caller,
  action: string,
  fields: Record<string, unknown>,
): void {
  logger[fields.ok === false ? 'warn' : 'info']({ ...fields, caller: via, user }, `audit: ${action}`);
}

import { secretCheck } from '@dymploy/core';

export function sameSecret(offered: string, secret: string | undefined): boolean {
  return secret !== undefined && secretCheck(secret)(offered);
}

import { createHash, timingSafeEqual } from 'node:crypto';

export function sameSecret(offered: string, secret: string | undefined): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return secret !== undefined && timingSafeEqual(digest(offered), digest(secret));
}

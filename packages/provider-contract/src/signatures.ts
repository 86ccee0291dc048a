import { createHmac, createSecretKey, timingSafeEqual } from 'node:crypto';

export type SignatureCheck = (signature: string | undefined, ...signed: (string | Buffer)[]) => boolean;

/** Checks HMAC-SHA256 signatures, written as `prefix` and the digest, in constant time. */
export function hmacCheck(
  secret: string | Buffer,
  prefix = '',
  encoding: 'hex' | 'base64' = 'hex',
): SignatureCheck {
  const key = createSecretKey(Buffer.from(secret));
  const length = prefix.length + Buffer.alloc(32).toString(encoding).length;
  return (signature = '', ...signed) => {
    const given = Buffer.from(encoding === 'hex' ? signature.toLowerCase() : signature);
    if (given.length !== length) return false;
    const hmac = createHmac('sha256', key);
    for (const part of signed) hmac.update(part);
    return timingSafeEqual(given, Buffer.from(prefix + hmac.digest(encoding)));
  };
}

import { createHash } from 'node:crypto';

/** SSH's encoding: a number is four bytes, and anything else follows its length. */
export function encode(...fields: (number | string | Uint8Array)[]): Buffer {
  return Buffer.concat(
    fields.flatMap((field) => {
      const bytes = Buffer.from(typeof field === 'number' ? '' : field);
      const head = Buffer.alloc(4);
      head.writeUInt32BE(typeof field === 'number' ? field : bytes.length);
      return [head, bytes];
    }),
  );
}

/** The type that an encoded public key names in its first field; empty if it is cut short. */
export function keyType(key: Buffer): string {
  const end = key.length < 4 ? Infinity : 4 + key.readUInt32BE();
  return end < key.length ? key.toString('latin1', 4, end) : '';
}

export function fingerprint(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

export function publicKeyText(key: Buffer): string {
  return `${keyType(key)} ${key.toString('base64')}`;
}

import { createPublicKey, type KeyObject } from 'node:crypto';
import {
  gitAccess,
  type Provider,
  type ProviderSettings,
  readConnection,
  remoteAt,
  settingError,
} from '@dymploy/provider-contract';
import { sourcehutHook } from './hook.ts';

const PUBLIC_HOST = 'git.sr.ht';
/** The key with which sr.ht signs every user's deliveries. */
const PUBLIC_KEY = 'uX7KWyyDNMaBma4aVbJ/cbUQpdjqczuCyK/HxzV/u+4=';

export function createSourcehutProvider(name: string, settings: ProviderSettings): Provider {
  const connection = readConnection(name, settings, { defaultUrl: `https://${PUBLIC_HOST}`, also: ['ssh'] });
  const { secret, ssh } = connection;
  const { protocol, hostname } = new URL(connection.url);
  // SourceHut serves private repositories over SSH only.
  const url = ssh && protocol !== 'ssh:' ? `ssh://git@${hostname}` : connection.url;
  const key = settings.public_key ?? (hostname === PUBLIC_HOST ? PUBLIC_KEY : '');
  return {
    name,
    disablesFailingHooks: false,
    hook: secret ? sourcehutHook(name, secret, readSigningKey(name, key)) : undefined,
    ...gitAccess(async (repository) => remoteAt({ ...connection, url }, repository, undefined, '')),
  };
}

function readSigningKey(name: string, text: string): KeyObject {
  const bytes = Buffer.from(text, 'base64');
  if (bytes.length !== 32) {
    throw settingError(name, 'public_key', "give the server's Ed25519 webhook key: 32 bytes in base64");
  }
  return createPublicKey({
    format: 'jwk',
    key: { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') },
  });
}

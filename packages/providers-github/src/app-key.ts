import { createPrivateKey } from 'node:crypto';
import { readSecretFile } from '@dymploy/core';
import { type ProviderSettings, readSetting, settingError } from '@dymploy/provider-contract';
import type { App } from '@octokit/app';

/** Resolves to an `Authorization` header that speaks for the App itself. */
export type SignIn = () => Promise<string>;

/** `undefined` if the settings name no App. */
export function readAppKey(name: string, settings: ProviderSettings): SignIn | undefined {
  const { app_id: appId, private_key_file: file } = settings;
  if (!appId && !file) return undefined;
  if (!appId || !file) {
    throw settingError(
      name,
      appId ? 'private_key_file' : 'app_id',
      'an App needs both app_id and private_key_file',
    );
  }
  if (settings.token_file) throw settingError(name, 'token_file', 'give either a token or an App, not both');
  const privateKey = readSetting(name, 'private_key_file', () => readRsaKey(file));

  let app: Promise<App> | undefined;
  return async () => {
    app ??= import('@octokit/app').then((library) => new library.App({ appId, privateKey }));
    const { token } = (await (await app).octokit.auth({ type: 'app' })) as { token: string };
    return `Bearer ${token}`;
  };
}

function readRsaKey(file: string): string {
  const pem = readSecretFile(file);
  try {
    // The empty passphrase keeps OpenSSL from asking for one on the terminal.
    const key = createPrivateKey({ key: pem, passphrase: '' });
    if (key.asymmetricKeyType === 'rsa') return key.export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {}
  throw new Error(`${file} is not an RSA private key without a passphrase: use the App's .pem file`);
}

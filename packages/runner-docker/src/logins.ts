import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { hasErrorCode, SECOND, UserError } from '@dymploy/core';
import { readClientConfig } from './discovery.ts';

const HUB = 'docker.io';
const HUB_LOGIN_KEY = 'https://index.docker.io/v1/';
const HELPER_TIMEOUT = 30 * SECOND;

export interface Login {
  serveraddress: string;
  username?: string;
  password?: string;
  identitytoken?: string;
}

/** The registry that an image reference names. */
export function registryOf(reference: string): string {
  const [first = '', ...rest] = reference.split('/');
  return rest.length > 0 && (/[.:]/.test(first) || first === 'localhost') ? first : HUB;
}

/** What `docker login` stored for a registry. Read each time, so that a new login needs no restart. */
export async function findLogin(registry: string, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  const { auths, credHelpers, credsStore } = await readClientConfig(env);
  const host = hostOf(registry);
  const serveraddress = host === HUB ? HUB_LOGIN_KEY : host;
  const entryIn = <Value>(entries?: Record<string, Value>) =>
    Object.entries(entries ?? {}).find(([key]) => hostOf(key) === host)?.[1];

  const helper = entryIn(credHelpers) ?? credsStore;
  if (helper) return askHelper(`docker-credential-${helper}`, serveraddress, env);
  const { auth, username, password, identitytoken } = entryIn(auths) ?? {};
  if (!auth)
    return password || identitytoken ? { serveraddress, username, password, identitytoken } : undefined;
  const [name, ...secret] = Buffer.from(auth, 'base64').toString().split(':');
  return { serveraddress, username: name, password: secret.join(':'), identitytoken };
}

function hostOf(address: string): string {
  const host = address.replace(/^https?:\/\//, '').replace(/\/.*/, '');
  return host === 'index.docker.io' || host === 'registry-1.docker.io' ? HUB : host;
}

async function askHelper(program: string, serveraddress: string, env: NodeJS.ProcessEnv) {
  const call = promisify(execFile)(program, ['get'], { env, timeout: HELPER_TIMEOUT, killSignal: 'SIGKILL' });
  call.child.stdin?.on('error', () => {}).end(serveraddress);
  try {
    const { Username: username, Secret: secret } = JSON.parse((await call).stdout);
    if (!secret) return undefined;
    return username === '<token>'
      ? { serveraddress, identitytoken: secret }
      : { serveraddress, username, password: secret };
  } catch (error) {
    if (/credentials not found/i.test((error as { stdout?: string }).stdout ?? '')) return undefined;
    const why = hasErrorCode(error, 'ENOENT') ? 'is not on the PATH' : `gave no answer for ${serveraddress}`;
    throw new UserError(`the credential helper ${program}, which Docker's config.json names, ${why}`);
  }
}

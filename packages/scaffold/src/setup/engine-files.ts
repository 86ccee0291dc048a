import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENVIRONMENT_FILE, type EngineAddress, SYSTEM_SOCKET } from '@dymploy/engine/server-tools';
import { exists, type NewFile, type Owner } from '../new-files.ts';

/**
 * Leads the service to the engine that was found here. It inherits no variable, and could not read a context or
 * certificates in this user's home, so it gets the address itself and copies of its own.
 */
export function engineFiles(
  { url, socketPath, tls }: EngineAddress,
  folder: string,
  owner: Owner,
): NewFile[] {
  const path = join(folder, ENVIRONMENT_FILE);
  if (socketPath === SYSTEM_SOCKET || choosesEngine(path)) return [];
  const certificates = join(folder, 'secrets', 'docker');
  const variables = {
    DOCKER_HOST: url,
    ...(tls && { DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: certificates }),
  };
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${JSON.stringify(value)}\n`);
  const copies = Object.entries(tls ?? {}).flatMap(([name, pem]) =>
    pem ? [{ path: join(certificates, `${name}.pem`), text: pem.toString(), privateTo: owner }] : [],
  );
  return [...copies, { path, text: lines.join('') }];
}

function choosesEngine(path: string): boolean {
  return exists(path) && /^\s*DOCKER_(HOST|CONTEXT)=/m.test(readFileSync(path, 'utf8'));
}

import type { SshTargetConfig } from '@dymploy/config';
import type { Settings } from '../contract.ts';
import { canonical, type Resolver } from './addresses.ts';
import type { Application, Destination } from './application.ts';

/** Those known to keep a build from the daemon's files, and so from other applications' keys. */
const ISOLATING_RUNNERS = ['docker', 'kubernetes'];

/** Why this server cannot serve the application, or `''` if it can. */
export type LocalCheck = (application: Application) => Promise<string>;

/** `patience` is how long a host's look-up may take, in milliseconds. */
export function createLocalCheck(settings: Settings, resolve: Resolver, patience: number): LocalCheck {
  async function objectTo(wanted: Destination): Promise<string | undefined> {
    const local = own(settings.targets, wanted.name);
    if (!local) return 'there is no such entry in targets';
    if (local.kind !== 'ssh') return 'it is a bucket, and only ssh targets can be used';
    return (
      objectToLogin(wanted, local) ??
      objectToReferences(wanted, local, settings) ??
      objectToHost(wanted, local)
    );
  }

  async function objectToHost({ host, addresses }: Destination, local: SshTargetConfig) {
    if (host === local.host) return undefined;
    const resolved = addresses && (await resolve(local.host, patience));
    if (addresses?.some((address) => resolved?.includes(canonical(address)))) return undefined;
    return `${differs('host', host, local.host)}, and they share no address`;
  }

  return async ({ targets }) => {
    const { kind } = settings.runner;
    if (!ISOLATING_RUNNERS.includes(kind))
      return `runner.kind is ${kind}, and must be ${ISOLATING_RUNNERS.join(' or ')}`;
    const seen = new Set<string>();
    const objections = (targets ?? []).map(async (wanted) => {
      const isRepeat = seen.has(wanted.name);
      seen.add(wanted.name);
      const objection = isRepeat ? 'it is listed twice' : await objectTo(wanted);
      return objection && `target ${JSON.stringify(wanted.name)}: ${objection}`;
    });
    return (await Promise.all(objections)).find(Boolean) ?? '';
  };
}

function objectToLogin({ port, user, upload_dir }: Destination, local: SshTargetConfig): string | undefined {
  const wanted = { port: port || 22, user, upload_dir: upload_dir || 'dymploy-uploads' };
  const key = (['port', 'user', 'upload_dir'] as const).find((key) => wanted[key] !== local[key]);
  return key && differs(key, wanted[key], local[key]);
}

function objectToReferences(wanted: Destination, local: SshTargetConfig, { control_plane }: Settings) {
  const unmapped = (map: 'ssh_keys' | 'known_hosts' | 'secrets', reference: string, value: string) =>
    own(control_plane[map], reference) === value
      ? undefined
      : `control_plane.${map} must map ${JSON.stringify(reference)} to ${value}`;
  if (local.secrets && !wanted.secrets_ref) return 'it has secrets here, and none in Dymmer';
  if (!local.secrets && wanted.secrets_ref) return 'it has secrets in Dymmer, and none here';
  return (
    unmapped('ssh_keys', wanted.ssh_key_ref, local.key_file) ??
    unmapped('known_hosts', wanted.known_hosts_ref, local.known_hosts) ??
    (local.secrets && unmapped('secrets', wanted.secrets_ref, wanted.name))
  );
}

function differs(key: string, theirs: string | number, ours: string | number): string {
  return `${key} is ${JSON.stringify(theirs)} in Dymmer and ${JSON.stringify(ours)} here`;
}

function own<Value>(map: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

import { isAbsolute } from 'node:path';
import { type GitRemote, isLoopbackHost, shellQuote, UserError } from '@dymploy/core';
import type { GitOptions } from './git.ts';

/** A remote that a repository named, with the addresses that its host was checked to have. */
export interface PinnedRemote extends GitRemote {
  /** `host:port:address,address`; empty if the host is an address. Absent for the repository's own server. */
  pin?: string;
}

/** A work tree and its git folder. Git is always told both, and never looks for a `.git` itself. */
export interface Place {
  folder: string;
  gitDir: string;
}

const ENV = {
  HOME: '/dev/null',
  LC_ALL: 'C',
  GIT_DIR: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_TERMINAL_PROMPT: '0',
  GIT_ALLOW_PROTOCOL: 'none',
};

/** Found in the early history of well-known projects, and of no danger to a checkout. */
const HARMLESS_FLAWS = [
  'zeroPaddedFilemode',
  'zeroPaddedDate',
  'badTimezone',
  'badDate',
  'badEmail',
  'badName',
  'missingEmail',
  'missingNameBeforeEmail',
  'missingSpaceBeforeDate',
  'missingSpaceBeforeEmail',
];

const SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.logAllRefUpdates': 'false',
  'checkout.workers': '0',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'fetch.unpackLimit': '1',
  'fetch.fsckObjects': 'true',
  ...Object.fromEntries(HARMLESS_FLAWS.map((flaw) => [`fetch.fsck.${flaw}`, 'ignore'])),
  // After a redirect git would send the login to the new host.
  'http.followRedirects': 'false',
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
};

// A server's repositories usually belong to another user than the daemon's.
const LOCAL_UPLOAD_PACK = "git -c 'safe.directory=*' -c uploadpack.allowFilter=true upload-pack";

/** Git with none of the machine's settings and no way out to any remote. */
export function isolated(place?: Place, signal?: AbortSignal): GitOptions {
  const env = place ? { ...ENV, GIT_DIR: place.gitDir, GIT_WORK_TREE: place.folder } : ENV;
  return { cwd: place?.folder, env, settings: SETTINGS, signal };
}

/** The same git, able to reach this one remote as `origin`. */
export function reaching(remote: PinnedRemote, options: GitOptions): GitOptions {
  const { url, login, caFile, ssh, pin } = remote;
  const transport = transportOf(url);
  const basic = login && Buffer.from(`${login.username}:${login.password}`).toString('base64');
  return {
    ...options,
    secrets: login && basic ? [basic, login.password] : [],
    env: {
      ...options.env,
      GIT_ALLOW_PROTOCOL: transport,
      ...(transport === 'ssh' && { GIT_SSH_COMMAND: sshCommand(ssh), GIT_SSH_VARIANT: 'ssh' }),
    },
    settings: {
      ...options.settings,
      'remote.origin.url': url,
      ...(transport === 'file' && { 'remote.origin.uploadpack': LOCAL_UPLOAD_PACK }),
      ...(basic && transport.startsWith('http') && { [loginSetting(url)]: `Authorization: Basic ${basic}` }),
      ...(caFile && { 'http.sslCAInfo': caFile }),
      ...(pin && { 'http.curloptResolve': pin }),
    },
  };
}

function loginSetting(url: string): string {
  return `http.${new URL(url).origin}/.extraHeader`;
}

export function transportOf(url: string): 'file' | 'ssh' | 'https' | 'http' {
  if (isAbsolute(url)) return 'file';
  const address = parseAddress(url);
  if (address?.protocol === 'ssh:') return 'ssh';
  if (address?.protocol === 'https:') return 'https';
  if (address?.protocol === 'http:' && isLoopbackHost(address.hostname)) return 'http';
  throw new UserError('a repository address must be https, ssh, http to this machine, or an absolute path');
}

/** Also reads the short form of ssh addresses, `git@host:path`. */
export function parseAddress(url: string): URL | undefined {
  const full = url.replace(/^([^/:]+):(?!\/\/|:)\/?/, 'ssh://$1/');
  return URL.canParse(full) ? new URL(full) : undefined;
}

function sshCommand(ssh: GitRemote['ssh']): string {
  const quoted = (path: string) => JSON.stringify(path.replaceAll('%', '%%'));
  const options = [
    'BatchMode=yes',
    'StrictHostKeyChecking=yes',
    'UpdateHostKeys=no',
    'ConnectTimeout=15',
    'ServerAliveInterval=30',
    'IdentitiesOnly=yes',
    'IdentityAgent=none',
    'GlobalKnownHostsFile=/dev/null',
    `IdentityFile=${quoted(ssh?.keyFile ?? '/dev/null')}`,
    `UserKnownHostsFile=${quoted(ssh?.knownHosts ?? '/dev/null')}`,
  ];
  return `ssh -F /dev/null ${options.map((option) => `-o ${shellQuote(option)}`).join(' ')}`;
}

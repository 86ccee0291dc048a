import type { ControlPlaneConfig } from '@dymploy/config';
import { type Repository, type Revision, sha256Of, splitRef } from '@dymploy/core';

/** A list that Dymmer left out is `null`, and has another digest than an empty one. */
export interface Application {
  id: string;
  project_id: string;
  owner_id: string;
  environment: string;
  repository: {
    provider: string;
    owner: string;
    name: string;
    branches: string[] | null;
    tags: string[] | null;
    installation_ids: number[] | null;
  };
  targets: Destination[] | null;
}

export interface Destination {
  name: string;
  host_id: string;
  host: string;
  port: number;
  user: string;
  addresses?: string[];
  upload_dir: string;
  ssh_key_ref: string;
  known_hosts_ref: string;
  secrets_ref: string;
}

/** What an acceptance pins. Relies on the order of keys that `readSnapshot` gives. */
export function digestOf(application: Application): string {
  const json = JSON.stringify(application, (key, value) => (key === 'addresses' ? undefined : value));
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return sha256(json.replace(/[<>&\u2028\u2029]/g, escaped));
}

export function sourceOf({ url, builder_id }: Pick<ControlPlaneConfig, 'url' | 'builder_id'>): string {
  return sha256(`${url}|${builder_id}`);
}

export function repositoryOf({ repository: { provider, owner, name } }: Application): Repository {
  return { provider, owner, repo: name };
}

export function targetNamesOf({ targets }: Application): string[] {
  return targets?.map(({ name }) => name) ?? [];
}

export function listsRef({ repository }: Application, ref: string): boolean {
  const { kind, name } = splitRef(ref);
  const names = { branch: repository.branches, tag: repository.tags, other: null }[kind];
  return names?.includes(name) ?? false;
}

export function listsInstallation({ repository }: Application, { installation }: Revision): boolean {
  const ids = repository.installation_ids;
  return !ids?.length || ids.some((id) => id === installation);
}

function sha256(text: string): string {
  return sha256Of(text);
}

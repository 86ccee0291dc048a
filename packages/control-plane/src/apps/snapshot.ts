import { messageOf } from '@dymploy/core';
import { readInteger, readList, readName, readObject, readText } from '../fields.ts';
import type { Application, Destination } from './application.ts';

const MOST_APPLICATIONS = 1000;
/** Of all applications together. Each costs far more to keep than the two bytes that it takes to send. */
const MOST_TARGETS = 20_000;

export interface Snapshot {
  revision: string;
  applications: Application[];
}

export class InvalidSnapshot extends Error {
  override name = 'InvalidSnapshot';
}

/** Keeps only the known fields, in the digest's order. One bad application rejects it all. */
export function readSnapshot(value: unknown, builderId: string): Snapshot {
  try {
    const fields = readObject(value, 'it');
    if (fields.schema_version !== 1) throw new Error('schema_version is not 1');
    if (fields.builder_id !== builderId) throw new Error('its builder_id is not control_plane.builder_id');
    if (!Array.isArray(fields.applications) || fields.applications.length > MOST_APPLICATIONS) {
      throw new Error(`applications is not an array of at most ${MOST_APPLICATIONS}`);
    }
    const targets = fields.applications.reduce(
      (sum, application) => sum + (Array.isArray(application?.targets) ? application.targets.length : 0),
      0,
    );
    if (targets > MOST_TARGETS) throw new Error(`it has over ${MOST_TARGETS} targets`);
    const applications = readList(fields.applications, 'applications', readApplication) ?? [];
    if (new Set(applications.map(({ id }) => id)).size < applications.length) {
      throw new Error('two applications have the same id');
    }
    return { revision: readText(fields.revision, 'revision'), applications };
  } catch (error) {
    throw new InvalidSnapshot(`the snapshot is invalid: ${messageOf(error)}`);
  }
}

function readApplication(value: unknown, at: string): Application {
  const fields = readObject(value, at);
  return {
    id: readName(fields.id, `${at}.id`),
    project_id: readName(fields.project_id, `${at}.project_id`),
    owner_id: readName(fields.owner_id, `${at}.owner_id`),
    environment: readText(fields.environment, `${at}.environment`),
    repository: readRepository(fields.repository, `${at}.repository`),
    targets: readList(fields.targets, `${at}.targets`, readDestination),
  };
}

function readRepository(value: unknown, at: string): Application['repository'] {
  const fields = readObject(value, at);
  return {
    provider: readName(fields.provider, `${at}.provider`),
    owner: readName(fields.owner, `${at}.owner`),
    name: readName(fields.name, `${at}.name`),
    branches: readList(fields.branches, `${at}.branches`, readText),
    tags: readList(fields.tags, `${at}.tags`, readText),
    installation_ids: readList(fields.installation_ids, `${at}.installation_ids`, readInteger),
  };
}

function readDestination(value: unknown, at: string): Destination {
  const fields = readObject(value, at);
  const text = (key: keyof Destination) => readText(fields[key], `${at}.${key}`);
  const addresses = readList(fields.addresses, `${at}.addresses`, readText);
  return {
    name: text('name'),
    host_id: text('host_id'),
    host: text('host'),
    port: readInteger(fields.port, `${at}.port`),
    user: text('user'),
    ...(addresses?.length ? { addresses } : {}),
    upload_dir: text('upload_dir'),
    ssh_key_ref: text('ssh_key_ref'),
    known_hosts_ref: text('known_hosts_ref'),
    secrets_ref: text('secrets_ref'),
  };
}

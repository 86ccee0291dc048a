import { readFile } from 'node:fs/promises';
import type { Config, SinkConfig } from '@dymploy/config';
import { isLoopbackHost, readSecretFile, UserError } from '@dymploy/core';
import { createSink, type Receiver } from '@dymploy/event-outbox';
import type { Change } from './change.ts';
import { commitStatusReceiver } from './commit-statuses.ts';
import type { Forge } from './forges.ts';
import { underKey } from './under-key.ts';

export async function connectReceivers(
  config: Config,
  forges: Map<string, Forge>,
): Promise<Receiver<Change>[]> {
  const sinks = config.events.sinks.map((sink, index) =>
    underKey(`events.sinks[${index}]`, () => sinkReceiver(sink)),
  );
  const statuses = [...forges.values()]
    .filter((forge) => forge.reportsStatus)
    .map((forge) => commitStatusReceiver(forge.provider, config.public_url));
  return [...(await Promise.all(sinks)), ...statuses];
}

async function sinkReceiver(settings: SinkConfig): Promise<Receiver<Change>> {
  const { url, url_file, secret_file, ca_file } = settings;
  const sink = createSink({
    ...settings,
    url: url ?? readUrl(url_file as string),
    key: secret_file && readLongSecret(secret_file),
    ca: ca_file && (await readFile(ca_file, 'utf8')),
  });
  return {
    name: sink.name,
    wants: ({ event }) => sink.wants(event),
    deliver: ({ event }, signal) => sink.deliver(event, signal),
  };
}

function readUrl(path: string): string {
  const url = URL.parse(readSecretFile(path));
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopbackHost(url.hostname)))
    return url.href;
  throw new UserError(`${path} must hold one https URL`);
}

export function readLongSecret(path: string): string {
  const secret = readSecretFile(path);
  if (Buffer.byteLength(secret) >= 32) return secret;
  throw new UserError(
    `${path} holds fewer than 32 characters: make a longer secret with openssl rand -hex 32`,
  );
}

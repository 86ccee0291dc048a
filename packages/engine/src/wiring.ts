import type { Config } from '@dymploy/config';
import { readSecretFile } from '@dymploy/core';
import type { Receiver } from '@dymploy/event-outbox';
import type { Target } from '@dymploy/rollout';
import type { Change } from './change.ts';
import { connectForges, type Forge } from './forges.ts';
import { connectReceivers, readLongSecret } from './receivers.ts';
import { connectTargets } from './targets.ts';
import { underKey } from './under-key.ts';

/** A configuration with every file that it names read and checked. A reload replaces it whole. */
export interface Wiring {
  config: Config;
  forges: Map<string, Forge>;
  targets: Map<string, Target>;
  receivers: Receiver<Change>[];
  apiToken?: string;
}

export async function wire(config: Config): Promise<Wiring> {
  const forges = connectForges(config);
  const token_file = config.api?.token_file;
  for (const [name, { file }] of Object.entries(config.build_secrets)) {
    await underKey(`build_secrets.${name}`, () => readSecretFile(file));
  }
  return {
    config,
    forges,
    targets: await connectTargets(config),
    receivers: await connectReceivers(config, forges),
    apiToken: token_file && (await underKey('api.token_file', () => readLongSecret(token_file))),
  };
}

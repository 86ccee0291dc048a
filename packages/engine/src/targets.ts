import type { Config, TargetConfig } from '@dymploy/config';
import { checkS3Files, createS3Bucket } from '@dymploy/deploy-s3';
import { checkSshFiles, createSshMachine } from '@dymploy/deploy-ssh';
import type { Target } from '@dymploy/rollout';
import { checkSecretsSource } from '@dymploy/secrets';
import { underKey } from './under-key.ts';

/** Checks every target's files, without connecting. */
export async function connectTargets({ targets }: Config): Promise<Map<string, Target>> {
  const connected = new Map<string, Target>();
  for (const [name, config] of Object.entries(targets)) {
    connected.set(name, { config, transport: await underKey(`targets.${name}`, () => transportOf(config)) });
  }
  return connected;
}

async function transportOf(config: TargetConfig): Promise<Target['transport']> {
  if (config.kind === 's3') {
    await checkS3Files(config);
    return createS3Bucket(config);
  }
  await checkSshFiles(config);
  if (config.secrets) await checkSecretsSource(config.secrets);
  return createSshMachine(config);
}

import type { Config } from '@dymploy/config';

/** Puts the provider before `owner/repo` if only one is configured. Any other name stays as it is. */
export function fullName({ webhooks }: Config, name: string): string {
  const providers = Object.keys(webhooks);
  return providers.length === 1 && name.split('/').length === 2 ? `${providers[0]}/${name}` : name;
}

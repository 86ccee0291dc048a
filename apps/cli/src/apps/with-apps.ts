import { loadConfig } from '@dymploy/config';
import type { LocalApps } from '@dymploy/control-plane';
import * as Args from '@oclif/core/args';
import { configPathOf } from '../config-file.ts';

export const appArg = Args.string({ required: true, description: 'An id from `dymploy apps list`' });

export async function withApps<Result>(
  flags: { config?: string },
  work: (apps: LocalApps) => Promise<Result>,
): Promise<Result> {
  const { withLocalApps } = await import('@dymploy/control-plane');
  return withLocalApps(loadConfig(configPathOf(flags.config)), work);
}

import { type Client, ConnectionError } from '@dymploy/client';
import type { Config } from '@dymploy/config';
import { connect } from './connect.ts';

/** Asks the daemon, or works on its data when there is none. `--socket` names no data, so it needs a daemon. */
export async function withOrWithoutDaemon<Result>(
  flags: { config?: string; socket?: string },
  ways: {
    running(client: Client): Promise<Result>;
    stopped(config: Config, configPath: string): Promise<Result>;
  },
): Promise<Result> {
  try {
    return await ways.running(await connect(flags));
  } catch (error) {
    if (flags.socket || !(error instanceof ConnectionError && error.problem === 'absent')) throw error;
  }
  const [{ loadConfig }, { configPathOf }] = await Promise.all([
    import('@dymploy/config'),
    import('./config-file.ts'),
  ]);
  const path = configPathOf(flags.config);
  return ways.stopped(loadConfig(path), path);
}

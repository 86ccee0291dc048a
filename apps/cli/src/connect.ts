import { type Client, createClient } from '@dymploy/client';
import { userName } from './user-name.ts';

/** A client for the daemon that the flags name. With `lenient`, the configuration need not be valid. */
export async function connect(
  flags: { config?: string; socket?: string },
  { lenient = false } = {},
): Promise<Client> {
  const socket = flags.socket || (await (await import('./config-file.ts')).socketIn(flags.config, lenient));
  return createClient({ socket }, { user: userName });
}

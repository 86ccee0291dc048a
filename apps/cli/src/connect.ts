import { userInfo } from 'node:os';
import { type Client, createClient } from '@dymploy/client';

/** A client for the daemon that the flags name. With `lenient`, the configuration need not be valid. */
export async function connect(
  flags: { config?: string; socket?: string },
  { lenient = false } = {},
): Promise<Client> {
  const socket = flags.socket || (await (await import('./config-file.ts')).socketIn(flags.config, lenient));
  return createClient({ socket }, { user: process.env.SUDO_USER || userName() });
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no passwd entry.
    return `uid ${process.getuid?.()}`;
  }
}

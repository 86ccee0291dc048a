import { once } from 'node:events';
import type { ControlPlaneConfig } from '@dymploy/config';
import { dial } from './dial.ts';

/** Tries the address, certificate and token. It joins no channel, so a running daemon's link is left alone. */
export async function probeLink(config: ControlPlaneConfig, signal: AbortSignal): Promise<void> {
  const socket = (await dial(config)).on('error', () => {});
  await once(socket, 'open', { signal }).finally(() => socket.terminate());
}

import { messageOf } from '@dymploy/core';
import type { Daemon } from './daemon.ts';

export function handleSignals({ life, logger, reload }: Daemon): void {
  const caller = (signal: string) => ({ via: 'signal', user: signal }) as const;
  let told = false;

  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      if (told) {
        logger.warn({ signal }, 'second signal: exiting at once');
        process.exit(1);
      }
      told = true;
      life.stop({ reason: `the daemon is stopping (${signal})` }, caller(signal));
    });
  }
  process.on('SIGQUIT', () => {
    if (life.state() === 'running') life.stop({ graceful: true, reason: 'SIGQUIT' }, caller('SIGQUIT'));
  });
  process.on('SIGHUP', () => {
    reload(caller('SIGHUP')).catch((error) => logger.error({ error: messageOf(error) }, 'reload refused'));
  });
}

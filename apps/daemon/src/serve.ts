import { loadConfig } from '@dymploy/config';
import { messageOf } from '@dymploy/core';
import { type Engine, openEngine } from '@dymploy/engine';
import type { FastifyInstance } from 'fastify';
import { startControlServer } from './control-server.ts';
import type { Daemon } from './daemon.ts';
import { createLifeCycle } from './life-cycle.ts';
import { createLogfmtLogger } from './logfmt.ts';
import { startPublicServer } from './public-server.ts';
import { handleSignals } from './signals.ts';

export interface ServeOptions {
  configPath: string;
  version: string;
}

/** Runs the daemon until it is told to stop, and resolves to the exit status. Rejects if it cannot start. */
export async function serve({ configPath, version }: ServeOptions): Promise<number> {
  // A log that cannot be written, on a full disk or a closed pipe, must not take the deployments down.
  process.stderr.on('error', () => {});
  const logger = createLogfmtLogger((line) => process.stderr.write(line));
  const config = loadConfig(configPath);
  const engine = await openEngine({ config, logger });
  const life = createLifeCycle(engine, logger);
  const started_at = new Date().toISOString();
  const daemon: Daemon = {
    engine,
    life,
    logger,
    version,
    configPath,
    status: async () => ({
      version,
      pid: process.pid,
      started_at,
      state: life.state(),
      ...(await engine.status()),
    }),
    reload: (caller) => engine.reload(() => loadConfig(configPath), caller),
  };

  const servers: FastifyInstance[] = [];
  try {
    handleSignals(daemon);
    servers.push(await startPublicServer(daemon));
    servers.push(await startControlServer(daemon));
    await engine.start();
  } catch (error) {
    await shutDown(engine, servers);
    throw error;
  }
  logger.info({ version, listen: config.listen, control_socket: config.control_socket }, 'dymploy is ready');
  process.on('unhandledRejection', (error) =>
    logger.error({ error: messageOf(error) }, 'unexpected failure'),
  );

  if (!(await life.ended)) process.exit(1);
  await shutDown(engine, servers);
  logger.info({}, 'dymploy has stopped');
  return 0;
}

/** The socket answers until the work is done, since `dymploy stop` takes its silence for the end. */
function shutDown(engine: Engine, servers: FastifyInstance[]): Promise<void> {
  return engine.close(async () => {
    await Promise.all(servers.map((server) => server.close()));
  });
}

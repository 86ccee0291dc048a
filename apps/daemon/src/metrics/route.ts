import type { FastifyInstance } from 'fastify';
import type { Daemon } from '../daemon.ts';
import type { HookAnswers } from '../hook-routes.ts';

export async function metricsRoute(
  server: FastifyInstance,
  daemon: Daemon,
  hookAnswers: HookAnswers,
): Promise<void> {
  // Here, so that a daemon with no API never loads the library.
  const { createMetrics } = await import('./metrics.ts');
  const closed = new AbortController();
  const metrics = await createMetrics(daemon, hookAnswers, closed.signal);
  server.addHook('onClose', async () => closed.abort());
  server.get('/metrics', async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.scrape()),
  );
}

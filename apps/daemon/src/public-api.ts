import type { ApiConfig } from '@dymploy/config';
import { compileGlob, SECOND } from '@dymploy/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { apiRoutes } from './api-routes.ts';
import type { AddressOf } from './client-address.ts';
import type { Daemon } from './daemon.ts';
import type { CookieCheck } from './dashboard/session-routes.ts';
import type { HookAnswers } from './hook-routes.ts';
import { metricsRoute } from './metrics/route.ts';
import { openApiDocument } from './openapi.ts';
import { perMinute } from './rate-limit.ts';
import { sameSecret } from './same-secret.ts';

const FAILED_ATTEMPTS_PER_MINUTE = 30;
const STREAM_RECHECK = 2 * SECOND;

/** The read-only routes, behind the bearer token or the dashboard's cookie. */
export async function publicApi(
  server: FastifyInstance,
  daemon: Daemon,
  { allowed_origins, max_streams }: ApiConfig,
  {
    addressOf,
    hasSession,
    hookAnswers,
  }: { addressOf: AddressOf; hasSession: CookieCheck; hookAnswers: HookAnswers },
): Promise<void> {
  const { engine, logger } = daemon;
  const origins = allowed_origins.map((pattern) => compileGlob(pattern.toLowerCase()));
  const failedTooOften = perMinute(FAILED_ATTEMPTS_PER_MINUTE, addressOf);

  function originIsAllowed({ headers: { origin, host } }: FastifyRequest): boolean {
    if (origin === undefined) return true;
    const from = URL.parse(origin)?.host;
    return !!from && (from === host?.toLowerCase() || origins.some((matches) => matches(from)));
  }

  server.addHook('onRequest', async (request, reply) => {
    const offered = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    const hasToken = () => sameSecret(offered, engine.apiToken());
    if (await hasSession(request)) return closeUnless(request, () => hasSession(request));
    // The token is too long to guess, so failures are limited only to spare the log, and a right one always passes.
    if (!hasToken()) {
      if (failedTooOften(request))
        return reply.code(429).header('Retry-After', 60).send({ error: 'rate limited' });
      logger.warn(
        { address: addressOf(request), route: request.routeOptions.url },
        'API request refused: wrong token',
      );
      return reply
        .code(401)
        .header('WWW-Authenticate', 'Bearer realm="dymploy"')
        .send({ error: 'unauthorized' });
    }
    if (request.headers.upgrade && !originIsAllowed(request)) {
      return reply.code(403).send({ error: 'this origin is not in api.allowed_origins' });
    }
    return closeUnless(request, hasToken);
  });
  await metricsRoute(server, daemon, hookAnswers);
  server.get('/openapi.json', async () => openApiDocument(daemon.version, 'public'));
  await apiRoutes(server, daemon, { audience: 'public', maxStreams: max_streams });
}

/** A WebSocket must not outlive the token or the session that opened it. */
function closeUnless(
  { headers, socket }: FastifyRequest,
  isAllowed: () => boolean | Promise<boolean>,
): undefined {
  if (!headers.upgrade || socket.destroyed) return;
  const timer = setInterval(async () => (await isAllowed()) || socket.destroy(), STREAM_RECHECK).unref();
  socket.once('close', () => clearInterval(timer));
}

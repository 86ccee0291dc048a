import { PUBLIC_PREFIX } from '@dymploy/client/routes';
import { KIB, SECOND, UserError } from '@dymploy/core';
import { layoutOf } from '@dymploy/engine';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { AddressOf } from '../client-address.ts';
import type { Daemon } from '../daemon.ts';
import { perMinute } from '../rate-limit.ts';
import { sameSecret } from '../same-secret.ts';
import { createSessions, SESSION_LIFETIME } from './sessions.ts';

const ATTEMPTS_PER_MINUTE = 10;
const COOKIE = 'dymploy_session';
const COOKIE_VALUE = new RegExp(`(?:^|; )${COOKIE}=([\\w-]+)`);
const ROUTE = `${PUBLIC_PREFIX}/session`;

/** Whether the dashboard itself sent this request, for someone who is signed in. */
export type CookieCheck = (request: FastifyRequest) => Promise<boolean>;

/** Signing in and out. */
export function sessionRoutes(
  server: FastifyInstance,
  { engine, logger }: Daemon,
  addressOf: AddressOf,
): CookieCheck {
  const { data_dir, public_url } = engine.config();
  const publicUrl = public_url ? new URL(public_url) : undefined;
  const sessions = createSessions(layoutOf(data_dir).sessions, engine.apiToken);
  const triedTooOften = perMinute(ATTEMPTS_PER_MINUTE, addressOf);
  const cookieOf = ({ headers }: FastifyRequest) => COOKIE_VALUE.exec(headers.cookie ?? '')?.[1];

  /**
   * SameSite lets other ports and sibling hosts send the cookie, and a deployed branch may be served from one.
   * No page can forge Origin, or add a header to a request for another origin. Browsers leave Origin out of a
   * page's own GET, and cannot add a header to a WebSocket.
   */
  function isFromDashboard({
    headers: { origin, host, 'x-dymploy-dashboard': marker },
  }: FastifyRequest): boolean {
    if (origin === undefined) return marker !== undefined;
    const from = URL.parse(origin);
    if (!from) return false;
    return from.host === publicUrl?.host
      ? from.origin === publicUrl.origin
      : from.host === host?.toLowerCase();
  }

  const hasSession: CookieCheck = async (request) => {
    const cookie = cookieOf(request);
    return !!cookie && isFromDashboard(request) && sessions.has(cookie);
  };

  async function signIn(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const address = addressOf(request);
    if (triedTooOften(request)) {
      return reply.code(429).header('Retry-After', 60).send({ error: 'too many attempts; wait a minute' });
    }
    if (!sameSecret(String(request.body ?? '').trim(), engine.apiToken())) {
      logger.warn({ address }, 'dashboard sign-in refused: wrong token');
      return reply.code(401).send({ error: 'that is not the API token' });
    }
    setCookie(reply, await sessions.open(), SESSION_LIFETIME);
    logger.info({ address }, 'audit: dashboard sign-in');
    return { signed_in: true };
  }

  async function signOut(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const cookie = cookieOf(request);
    if (cookie) await sessions.close(cookie);
    setCookie(reply, '', 0);
    return { signed_in: false };
  }

  async function onRequest(request: FastifyRequest): Promise<void> {
    if (isFromDashboard(request)) return;
    throw new UserError("this page's address is not the daemon's; set public_url to it", 'forbidden');
  }

  server.register(async (scope) => {
    scope.addContentTypeParser('text/plain', { parseAs: 'string' }, (_request, body, done) =>
      done(null, body),
    );
    scope.get(ROUTE, async (request) => ({ signed_in: await hasSession(request) }));
    scope.post(ROUTE, { onRequest, bodyLimit: 16 * KIB }, signIn);
    scope.delete(ROUTE, { onRequest }, signOut);
  });
  return hasSession;
}

/** With no Path it is sent to this route's folder alone, the read-only API, wherever a proxy has put that. */
function setCookie(reply: FastifyReply, value: string, lifetime: number): void {
  // Behind a proxy only the browser knows that it speaks https.
  const secure = reply.request.headers.origin?.startsWith('https:') ? '; Secure' : '';
  reply.header(
    'Set-Cookie',
    `${COOKIE}=${value}; Max-Age=${lifetime / SECOND}; HttpOnly; SameSite=Strict${secure}`,
  );
}

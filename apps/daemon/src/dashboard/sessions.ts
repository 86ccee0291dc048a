import { createHmac, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { DAY, writeFileAtomic } from '@dymploy/core';

export const SESSION_LIFETIME = 7 * DAY;
const MOST_SESSIONS = 1000;

export interface Sessions {
  /** Resolves to a new random value for the cookie, once that would survive a restart. */
  open(): Promise<string>;
  has(cookie: string): Promise<boolean>;
  close(cookie: string): Promise<void>;
}

/**
 * Who is signed in. The file holds each cookie's HMAC under the token, and its expiry: it signs no one in, and
 * under another token no cookie matches.
 */
export function createSessions(path: string, token: () => string | undefined): Sessions {
  let loaded: Promise<Map<string, number>> | undefined;
  let lastWrite: Promise<unknown> = Promise.resolve();
  const keyOf = (cookie: string) =>
    createHmac('sha256', token() ?? '')
      .update(`session ${cookie}`)
      .digest('hex');

  function expiries(): Promise<Map<string, number>> {
    // A missing or damaged file only means signing in again.
    loaded ??= readFile(path, 'utf8')
      .then((text) => new Map<string, number>(JSON.parse(text)))
      .catch(() => new Map());
    return loaded;
  }

  function save(sessions: Map<string, number>): Promise<void> {
    for (const [key, expiry] of sessions) {
      if (expiry <= Date.now() || sessions.size > MOST_SESSIONS) sessions.delete(key);
    }
    const written = lastWrite.then(() => writeFileAtomic(path, JSON.stringify([...sessions])));
    lastWrite = written.catch(() => {});
    return written;
  }

  return {
    async open() {
      const cookie = randomBytes(32).toString('base64url');
      const key = keyOf(cookie);
      await save((await expiries()).set(key, Date.now() + SESSION_LIFETIME));
      return cookie;
    },
    has: async (cookie) => ((await expiries()).get(keyOf(cookie)) ?? 0) > Date.now(),
    async close(cookie) {
      const sessions = await expiries();
      if (sessions.delete(keyOf(cookie))) await save(sessions);
    },
  };
}

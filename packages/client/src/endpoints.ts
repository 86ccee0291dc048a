/** Where each operation lives. Apart from the schemas, so that a client need not load them. */
export const ENDPOINTS = {
  status: { method: 'GET', path: '/status', public: true },
  reload: { method: 'POST', path: '/reload', public: false },
  stop: { method: 'POST', path: '/stop', public: false },
  jobs: { method: 'GET', path: '/jobs', public: true },
  job: { method: 'GET', path: '/jobs/:id', public: true },
  logs: { method: 'GET', path: '/jobs/:id/logs', public: true },
  artifact: { method: 'GET', path: '/jobs/:id/artifact', public: false },
  abort: { method: 'POST', path: '/jobs/:id/abort', public: false },
  retry: { method: 'POST', path: '/jobs/:id/retry', public: false },
  promote: { method: 'POST', path: '/jobs/:id/promote', public: false },
  queue: { method: 'POST', path: '/queue', public: false },
  caches: { method: 'GET', path: '/cache', public: false },
  invalidateCaches: { method: 'POST', path: '/cache/invalidate', public: false },
  releases: { method: 'GET', path: '/releases', public: true },
  rollback: { method: 'POST', path: '/rollback', public: false },
  lock: { method: 'POST', path: '/lock', public: false },
  unlock: { method: 'POST', path: '/unlock', public: false },
  trial: { method: 'POST', path: '/trial', public: false },
  backup: { method: 'POST', path: '/backup', public: false },
  raiseRunNumber: { method: 'POST', path: '/run-numbers', public: false },
  events: { method: 'GET', path: '/events', public: true },
} as const;

export type Operation = keyof typeof ENDPOINTS;

export const SOCKET_PREFIX = '/v1';
export const PUBLIC_PREFIX = '/api/v1';

/** The caller's user name, percent-encoded, for the audit log. */
export const USER_HEADER = 'x-dymploy-user';
/** The artifact's SHA-256 in hex. */
export const SHA256_HEADER = 'x-dymploy-sha256';

/** Why the daemon closes an event stream. */
export const CLOSE_CODES = { finished: 1000, stopping: 1001, failed: 1011, tooSlow: 1013 } as const;

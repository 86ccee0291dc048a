import { createReadStream } from 'node:fs';
import {
  type BodyOf,
  type Operation,
  type QueryOf,
  type ResponseOf,
  SHA256_HEADER,
} from '@dymploy/client/routes';
import { type JobState, MINUTE } from '@dymploy/core';
import type { Caller } from '@dymploy/engine';
import type { FastifyReply } from 'fastify';
import type { Daemon } from './daemon.ts';
import { streamJobs } from './job-list.ts';

const STALLED_READER = 2 * MINUTE;

export interface Call<Name extends Operation> {
  id: string;
  query: QueryOf<Name>;
  body: BodyOf<Name>;
  caller: Caller;
  reply: FastifyReply;
}

export type Handlers = {
  [Name in Exclude<Operation, 'events'>]: (call: Call<Name>) => Promise<ResponseOf<Name> | FastifyReply>;
};

export function apiHandlers({ engine, life, status, reload, configPath }: Daemon): Handlers {
  const { jobs, operations } = engine;
  return {
    status,
    reload: async ({ caller }) => ({ message: await reload(caller) }),
    stop: async ({ body, caller }) => ({ message: life.stop(body, caller) }),
    async jobs({ query: { state, name, number, before, limit }, reply }) {
      const states = state ? (state.split(/, ?/) as JobState[]) : undefined;
      const filter = { states, name: name && operations.fullName(name), number, before };
      return limit
        ? jobs.list({ ...filter, limit })
        : reply.type('application/json').send(streamJobs(jobs, filter));
    },
    job: ({ id }) => operations.job(id),
    async logs({ id, query: { after = 0, limit = 1000 } }) {
      await operations.job(id);
      return jobs.readLog(id, { after, limit });
    },
    async artifact({ id, reply }) {
      const { path, record } = await operations.artifact(id);
      return reply
        .headers({
          'content-type': 'application/gzip',
          'content-length': record.size,
          'content-disposition': `attachment; filename="${record.file}"`,
          [SHA256_HEADER]: record.sha256,
        })
        .send(createReadStream(path));
    },
    async abort({ id, body, caller }) {
      await operations.abort(id, body.reason, caller);
      return { message: `stop requested for ${id}` };
    },
    retry: ({ id, body, caller }) => operations.retry(id, body, caller),
    promote: ({ id, body, caller }) => operations.promote(id, body, caller),
    queue: ({ body, caller }) => (body.secrets ? operations.changeSecrets : operations.build)(body, caller),
    caches: ({ query }) => operations.caches(query),
    invalidateCaches: ({ body, caller }) => operations.invalidateCaches(body, caller),
    releases: ({ query }) => operations.releases(query.repository),
    rollback: ({ body, caller }) => operations.rollback(body, caller),
    lock: ({ body, caller }) => operations.lock(body, caller),
    unlock: ({ body, caller }) => operations.unlock(body, caller),
    async trial({ body, caller }) {
      await operations.trial(body, caller);
      return { message: `target ${body.target} is open` };
    },
    async backup({ caller, reply }) {
      const content = await operations.backup(configPath, caller);
      reply.raw.setTimeout(STALLED_READER, () => reply.raw.destroy());
      return reply.type('application/gzip').send(content);
    },
    raiseRunNumber: ({ body, caller }) => operations.raiseRunNumber(body, caller),
  };
}

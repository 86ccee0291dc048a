import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path';
import type { Duplex } from 'node:stream';
import { sha256Of } from '@dymploy/core';
import type { ImageJob } from '../job.ts';
import { loginFor } from '../registry.ts';
import { messages } from '../streams.ts';
import { sendFolder } from './file-sync.ts';
import { type Call, serveGrpc } from './grpc.ts';
import type { Source } from './source.ts';
import { decode, encode, type Status } from './wire.ts';

const SERVING = 1;

/** Runs a BuildKit build and yields its progress. Leaving the loop cancels the build. */
export async function* solve(
  job: ImageJob,
  source: Source,
  options: Record<string, string>,
): AsyncGenerator<Status> {
  const over = new AbortController();
  const signal = AbortSignal.any([job.signal, over.signal]);
  const session = randomUUID();
  const connection = await connectSession(job, source, session);
  try {
    const query = {
      version: '2',
      session,
      remote: 'client-session',
      dockerfile: basename(source.dockerfile),
      ...options,
    };
    const stream = await job.engine.stream({ path: '/build', query }, signal);
    for await (const { id, aux } of messages<{ id?: string; aux: string }>(job.engine, stream, signal)) {
      if (id === 'moby.buildkit.trace') yield decode('Status', Buffer.from(aux, 'base64'));
    }
  } finally {
    over.abort();
    connection.destroy();
  }
}

/** The connection on which BuildKit calls back for files and logins. */
async function connectSession(job: ImageJob, source: Source, id: string): Promise<Duplex> {
  const methods: Record<string, (call: Call) => Promise<void>> = {
    '/grpc.health.v1.Health/Check': ({ send }) => send(encode('Health', { status: SERVING })),
    '/moby.filesync.v1.FileSync/DiffCopy'(call) {
      const [name] = call.header('dir-name');
      if (name !== 'context' && name !== 'dockerfile')
        throw new Error(`there is no build context named ${name}`);
      return sendFolder(call, name === 'context' ? source.context : dirname(source.dockerfile));
    },
    async '/moby.filesync.v1.Auth/Credentials'({ requests, send }) {
      for await (const request of requests) {
        const { username, password, identitytoken } =
          (await loginFor(job, decode('Host', request).host)) ?? {};
        return send(
          encode('Credentials', identitytoken ? { secret: identitytoken } : { username, secret: password }),
        );
      }
    },
  };
  const headers = {
    Upgrade: 'h2c',
    'X-Docker-Expose-Session-Uuid': id,
    'X-Docker-Expose-Session-Name': 'dymploy',
    // Under this key BuildKit keeps its copy of the files, and asks only for those that changed.
    'X-Docker-Expose-Session-Sharedkey': sha256Of(
      `${job.settings.instance} ${job.build.cacheScope} ${source.context}`,
    ),
    'X-Docker-Expose-Session-Grpc-Method': Object.keys(methods),
  };
  const connection = await job.engine.upgrade({ path: '/session', headers }, job.signal);
  serveGrpc(connection, methods);
  return connection;
}

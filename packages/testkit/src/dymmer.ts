import { randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:https';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { createCertificate } from './certificates.ts';
import { secretFile } from './scratch.ts';

const TOPIC = 'builder:control';

type Fields = Record<string, unknown>;
export interface Message {
  join_ref: string | null;
  ref: string | null;
  topic: string;
  event: string;
  payload: Fields;
}

/** Phoenix's own framing, so that the two ends cannot share a mistake. The package has no types. */
const serializer: {
  encode(message: Message, done: (text: string) => void): void;
  decode(text: string, done: (message: Message) => void): void;
} = createRequire(import.meta.url)('phoenix').Serializer;

export type Dymmer = Awaited<ReturnType<typeof startDymmer>>;

/** A stand-in for Dymmer, over real TLS. It serves one builder, and answers joins, snapshots and heartbeats. */
export async function startDymmer(
  applications: unknown[] = [],
  { port = 0, builder_id = String(randomUUID()) } = {},
) {
  const certificate = createCertificate();
  const token = randomBytes(32).toString('base64url');
  const arrivals = new EventEmitter().setMaxListeners(0);
  const server = createServer(certificate);
  const sockets = new WebSocketServer({ server, verifyClient: admits });
  let socket: WebSocket | undefined;
  let [revisions, commands] = [1, 0];

  function admits({ req }: { req: { url?: string; headers: Fields } }): boolean {
    return req.url === '/builders/websocket?vsn=2.0.0' && req.headers['x-dym-secret'] === dymmer.token;
  }

  function send(event: string, payload: Fields, { ref = null, topic = TOPIC }: Partial<Message> = {}): void {
    serializer.encode({ join_ref: '1', ref, topic, event, payload }, (text) => socket?.send(text));
  }

  function receive(message: Message): void {
    const wantsSnapshot = message.event === 'phx_join' || message.event === 'configuration';
    if (!dymmer.unanswered.includes(message.event)) {
      send('phx_reply', { status: 'ok', response: wantsSnapshot ? dymmer.snapshot : {} }, message);
    }
    dymmer.received.push(message);
    arrivals.emit('message', message);
  }

  /** The payload of the next message of this kind that has these fields. */
  function next(event: string, fields: Fields = {}): Promise<Fields> {
    return new Promise((resolve) => {
      arrivals.on('message', function listener({ event: kind, payload }: Message) {
        if (kind !== event || Object.entries(fields).some(([key, value]) => payload[key] !== value)) return;
        arrivals.off('message', listener);
        resolve(payload);
      });
    });
  }

  sockets.on('connection', (connected) => {
    socket = connected.on('error', () => {});
    socket.on('message', (data) => serializer.decode(String(data), receive));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `wss://127.0.0.1:${(server.address() as AddressInfo).port}/builders/websocket`;

  const dymmer = {
    /** For `control_plane` in the configuration. */
    settings: { url, builder_id, token_file: secretFile(`${token}\n`), ca_file: certificate.caFile },
    token,
    snapshot: { schema_version: 1, builder_id, revision: 'r1', applications },
    /** Events that get no reply. */
    unanswered: [] as string[],
    received: [] as Message[],
    payloads: (event: string) =>
      dymmer.received.filter((sent) => sent.event === event).map(({ payload }) => payload),
    next,
    send,
    /** The latest connection, for faults. */
    socket: () => socket as WebSocket,

    /** Resolves once the builder has stored these, as a new revision. Does not wait for it to ask. */
    async define(applications: unknown[]): Promise<void> {
      const revision = `r${++revisions}`;
      dymmer.snapshot = { ...dymmer.snapshot, revision, applications };
      send('phx_reply', { status: 'ok', response: dymmer.snapshot }, { ref: 'configuration' });
      await next('ready', { revision });
    },

    /** Resolves to the result. */
    command(action: string, app: string, fields: Fields = {}): Promise<Fields> {
      const command = { id: `c${++commands}`, action, app, revision: dymmer.snapshot.revision, ...fields };
      send('command', command);
      return next('result', { id: command.id });
    },

    async stop(): Promise<void> {
      for (const client of sockets.clients) client.terminate();
      await once(server.close(), 'close');
    },
  };
  return dymmer;
}

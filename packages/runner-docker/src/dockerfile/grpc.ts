import { createServer, type ServerHttp2Stream } from 'node:http2';
import type { Duplex } from 'node:stream';
import { messageOf } from '@dymploy/core';

const PREFIX_BYTES = 5;
const [OK, UNKNOWN, UNIMPLEMENTED] = [0, 2, 12];

export interface Call {
  /** Every value of a header. */
  header(name: string): string[];
  requests: AsyncIterable<Buffer>;
  /** Resolves when there is room for more. */
  send(message: Uint8Array): Promise<void>;
}

/**
 * Answers gRPC calls on one connection. grpc-js joins the values of a repeated header with commas, and
 * BuildKit sends file names that way.
 */
export function serveGrpc(connection: Duplex, methods: Record<string, (call: Call) => Promise<void>>): void {
  const server = createServer({ maxHeaderListPairs: 20_000, maxSessionMemory: 64 });
  server.on('stream', async (stream: ServerHttp2Stream, headers, _flags, raw: string[] = []) => {
    const method = methods[String(headers[':path'])];
    let outcome: object = { 'grpc-status': method ? OK : UNIMPLEMENTED };
    stream.on('error', () => {}).once('wantTrailers', () => stream.sendTrailers({ ...outcome }));
    try {
      stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
      await method?.({
        header: (name) => headerValues(raw, name),
        requests: unframe(stream),
        send: (message) => send(stream, message),
      });
    } catch (error) {
      outcome = { 'grpc-status': UNKNOWN, 'grpc-message': encodeURIComponent(messageOf(error)) };
    }
    stream.end();
  });
  server.emit('connection', connection);
}

function headerValues(raw: string[], name: string): string[] {
  const all = (key: string) => raw.filter((_, index) => index % 2 === 1 && raw[index - 1] === key);
  // Newer engines escape values that are not ASCII, and say so. Node reads the others' bytes as Latin-1.
  return all(`${name}-encoded`).length > 0
    ? all(name).map((value) => decodeURIComponent(value.replaceAll('+', ' ')))
    : all(name).map((value) => Buffer.from(value, 'latin1').toString());
}

async function* unframe(stream: ServerHttp2Stream): AsyncGenerator<Buffer> {
  let pending = Buffer.alloc(0);
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= PREFIX_BYTES) {
      const end = PREFIX_BYTES + pending.readUInt32BE(1);
      if (pending.length < end) break;
      yield pending.subarray(PREFIX_BYTES, end);
      pending = pending.subarray(end);
    }
  }
}

async function send(stream: ServerHttp2Stream, message: Uint8Array): Promise<void> {
  if (stream.destroyed) throw new Error('the call was cancelled');
  const frame = Buffer.concat([Buffer.alloc(PREFIX_BYTES), message]);
  frame.writeUInt32BE(message.length, 1);
  await new Promise<void>((resolve) => stream.write(frame, () => resolve()) && resolve());
}

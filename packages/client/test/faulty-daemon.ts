import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';

/** Stands in for the daemon, to misbehave as the real one does not on request. */
export async function faultyDaemon({ onRequest = () => {}, onStream = undefined, tcp = false }) {
  const socket = join(scratchFolder('client'), 'a b:c.sock');
  const server = createServer(onRequest);
  const streams = onStream && new WebSocketServer({ server });
  streams?.on('connection', (stream, request) => {
    const query = Object.fromEntries(new URL(request.url, 'http://localhost').searchParams);
    onStream({ stream, query, send: (message, sent) => stream.send(JSON.stringify(message), sent) });
  });
  const listen = () => once(server.listen(tcp ? { host: '127.0.0.1', port: 0 } : socket), 'listening');
  function close() {
    for (const stream of streams?.clients ?? []) stream.terminate();
    server.close().closeAllConnections();
  }
  await listen();
  onTestFinished(close);
  return { socket, url: `http://127.0.0.1:${server.address().port}`, listen, close };
}

export function answer(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

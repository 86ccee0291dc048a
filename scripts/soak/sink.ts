import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '@dymploy/testkit/loopback-server';
import { secretFile } from '@dymploy/testkit/scratch';
import type { SinkEvent } from './history.ts';
import type { Rig } from './rig.ts';

/** A receiver of events that keeps them all, repeats included. While `down`, it drops every connection. */
export async function startSink(name: string) {
  const state = { events: [] as SinkEvent[], down: false };
  const server = await serveOnLoopback(async (request, response) => {
    const event = await json(request).catch(() => undefined);
    if (!event || state.down) return void response.destroy();
    state.events.push(event as SinkEvent);
    response.writeHead(204).end();
  });
  const settings = { name, url: server.url, secret_file: secretFile('k'.repeat(32)) };
  return Object.assign(state, { settings, stop: server.stop });
}

export function allDelivered(rig: Rig) {
  return rig.wait('empty backlogs', async () =>
    (await rig.client.status()).sinks?.every(({ backlog }) => backlog === 0),
  );
}

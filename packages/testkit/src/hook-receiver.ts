import { buffer } from 'node:stream/consumers';
import type { ForgeEvent, HookRequest, Provider } from '@dymploy/provider-contract';
import { sendJson, serveOnLoopback } from './loopback-server.ts';

/** A provider's hook on a port of its own, with no daemon behind it. Keeps what the deliveries meant. */
export async function startHookReceiver({ hook }: Provider) {
  const seen = {
    requests: [] as HookRequest[],
    events: [] as ForgeEvent[],
    ids: [] as (string | undefined)[],
    refused: 0,
    silent: false,
  };
  const server = await serveOnLoopback(async (incoming, response) => {
    const query = new URLSearchParams(incoming.url?.split('?')[1]);
    const request = { headers: incoming.headers, query, body: await buffer(incoming) };
    seen.requests.push(request);
    const delivery = hook?.authenticate(request) ? hook.parse(request) : 'unauthorized';
    if (typeof delivery === 'string') {
      seen.refused++;
      return sendJson(response, delivery === 'malformed' ? 400 : 401, { status: delivery });
    }
    seen.events.push(...delivery.events);
    seen.ids.push(delivery.id);
    if (!seen.silent) sendJson(response, 202, { status: 'accepted' });
  });
  return Object.assign(seen, server);
}

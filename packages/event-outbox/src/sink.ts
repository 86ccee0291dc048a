import { createHmac } from 'node:crypto';
import type { Agent } from 'undici';
import type { JobEvent } from './job-event.ts';
import type { Receiver } from './receiver.ts';
import { slackMessage } from './slack.ts';

export interface SinkOptions {
  name: string;
  url: string;
  format?: 'json' | 'slack';
  /** Signs each request. */
  key?: string;
  /** PEM text of the authority to trust in place of the system's. */
  ca?: string;
  repositories?: string[];
  types?: string[];
}

/** Posts job events to an HTTP endpoint. Only a 2xx answer acknowledges, and redirects are not followed. */
export function createSink(options: SinkOptions): Receiver<JobEvent> {
  const { name, url, format, key, ca, types = [] } = options;
  const repositories = (options.repositories ?? []).map((repository) => repository.toLowerCase());
  const passes = (filter: string[], value: string) => filter.length === 0 || filter.includes(value);
  let dispatcher: Agent | undefined;

  return {
    name,
    wants: (event) => passes(repositories, event.name.toLowerCase()) && passes(types, event.type),
    async deliver(event, signal) {
      const { default: undici } = await import('undici');
      dispatcher ??= new undici.Agent({ connect: { ca } });
      const body = JSON.stringify(format === 'slack' ? slackMessage(event) : event);
      const headers = { 'Content-Type': 'application/json', ...(key && signed(key, event.id, body)) };
      const answer = await undici.request(url, { method: 'POST', headers, body, signal, dispatcher });
      await answer.body.dump();
      if (answer.statusCode >= 300) throw new Error(`the receiver answered ${answer.statusCode}`);
    },
  };
}

function signed(key: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    'X-Dymploy-Event-ID': id,
    'X-Dymploy-Timestamp': timestamp,
    'X-Dymploy-Signature': `sha256=${createHmac('sha256', key).update(`${timestamp}.${body}`).digest('hex')}`,
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import {
  formatDuration,
  fromRuns,
  type Job,
  type LogEntry,
  MINUTE,
  messageOf,
  type Progress,
} from '@dymploy/core';
import { ApiError, ConnectionError } from './errors.ts';
import { streamEvents } from './events.ts';
import type { Transport } from './transport.ts';

const RECONNECT_PAUSE = 200;

export type FollowEvent =
  | { type: 'lines'; entries: LogEntry[] }
  | { type: 'progress'; progress: Progress }
  /** Once for each outage. */
  | { type: 'reconnecting'; reason: string }
  /** Always the last. */
  | { type: 'finished'; job: Job };

export interface FollowOptions {
  progress?: boolean;
  /** Milliseconds without a connection after which it gives up. One minute by default. */
  reconnectFor?: number;
  signal?: AbortSignal;
}

/** A job's log past `after`, each entry once and in order, across lost connections and restarts. */
export async function* followJob(
  transport: Transport,
  { job, after }: { job: string; after: number },
  { progress, reconnectFor = MINUTE, signal }: FollowOptions,
): AsyncGenerator<FollowEvent> {
  let lostAt: number | undefined;
  for (;;) {
    let wasOpen = false;
    const onOpen = () => {
      wasOpen = true;
    };
    try {
      const query = { job, after, batch: true, progress };
      for await (const message of streamEvents(transport, query, { signal, onOpen })) {
        if (message.type === 'finished') return yield { type: 'finished', job: message.job };
        if (message.type === 'progress') yield { type: 'progress', progress: message.progress };
        if (message.type !== 'lines') continue;
        const entries = fromRuns(message.runs).filter(({ seq }) => seq > after);
        after = entries.at(-1)?.seq ?? after;
        if (entries.length > 0) yield { type: 'lines', entries };
      }
      throw new ConnectionError('dropped', 'the stream ended before the job did');
    } catch (error) {
      const neverOpen = !wasOpen && lostAt === undefined;
      if (neverOpen || !isPassing(error)) throw error;
      const reason = messageOf(error);
      if (wasOpen || lostAt === undefined) {
        lostAt = performance.now();
        yield { type: 'reconnecting', reason };
      } else if (performance.now() - lostAt >= reconnectFor) {
        const message = `gave up following ${job} after ${formatDuration(reconnectFor)}: ${reason}`;
        throw new ConnectionError('dropped', message, { cause: error });
      }
      await sleep(RECONNECT_PAUSE, undefined, { signal });
    }
  }
}

/** 502 to 504 come from a daemon that is stopping or full, or from the proxy in front of one that is gone. */
function isPassing(error: unknown): boolean {
  return error instanceof ConnectionError || (error instanceof ApiError && error.status >= 502);
}

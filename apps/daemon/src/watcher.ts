import { once } from 'node:events';
import type { Socket } from 'node:net';
import { CLOSE_CODES, type EventMessage } from '@dymploy/client/routes';
import { MIB, MINUTE, SECOND, toRuns } from '@dymploy/core';
import type { QueueEvent } from '@dymploy/engine';
import type { WebSocket } from '@fastify/websocket';

const MOST_UNSENT = 8 * MIB;
const WRITE_LIMIT = 10 * SECOND;
const GOODBYE_LIMIT = 2 * SECOND;

interface Wishes {
  batch?: boolean;
  progress?: boolean;
}

/** One reader of the live channel. One that falls behind is disconnected, so it never misses a message unawares. */
export class Watcher {
  readonly #webSocket: WebSocket;
  readonly #socket: Socket;
  readonly #wishes: Wishes;
  readonly #closed = new AbortController();

  constructor(webSocket: WebSocket, socket: Socket, wishes: Wishes) {
    this.#webSocket = webSocket;
    this.#socket = socket;
    this.#wishes = wishes;
    // Frees the place of a reader whose machine went away without a word.
    socket.setKeepAlive(true, MINUTE);
    webSocket.on('close', () => this.#closed.abort());
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  send(message: EventMessage): void {
    if (this.#isOpen) this.#webSocket.send(JSON.stringify(message));
  }

  /** For a source that cannot wait. */
  push(event: QueueEvent): void {
    if (!this.#isOpen) return;
    if (this.#webSocket.bufferedAmount > MOST_UNSENT) this.#dropAsSlow();
    else this.#sendEvent(event);
  }

  /** For a source that goes at the reader's pace. */
  async write(event: QueueEvent): Promise<void> {
    this.#sendEvent(event);
    if (!this.#socket.writableNeedDrain) return;
    const timer = setTimeout(() => this.#dropAsSlow(), WRITE_LIMIT);
    await once(this.#socket, 'drain', { signal: this.closed }).catch(() => {});
    clearTimeout(timer);
  }

  async close(code: number, reason: string): Promise<void> {
    if (this.closed.aborted) return;
    this.#webSocket.close(code, reason);
    // The end of a log may still be on its way to a reader that is slow but sound.
    const limit = code === CLOSE_CODES.finished ? WRITE_LIMIT : GOODBYE_LIMIT;
    const timer = setTimeout(() => this.#webSocket.terminate(), limit);
    await once(this.closed, 'abort');
    clearTimeout(timer);
  }

  get #isOpen(): boolean {
    return this.#webSocket.readyState === this.#webSocket.OPEN;
  }

  #dropAsSlow(): void {
    void this.close(CLOSE_CODES.tooSlow, 'too slow: connect again with job and after');
  }

  #sendEvent(event: QueueEvent): void {
    const { job } = event;
    if (event.type === 'progress') {
      if (this.#wishes.progress) this.send({ type: 'progress', job_id: job.id, progress: event.progress });
    } else if (event.type !== 'output') {
      this.send({ type: event.type, job });
    } else if (this.#wishes.batch) {
      this.send({ type: 'lines', job_id: job.id, runs: toRuns(event.entries) });
    } else {
      // Step timings would be sent again with every line.
      const brief = event.replayed ? undefined : { ...job, steps: undefined };
      this.#socket.cork();
      for (const entry of event.entries) this.send({ type: 'output', entry, job: brief });
      this.#socket.uncork();
    }
  }
}

import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIB } from '@dymploy/core';

export interface TcpProxy {
  port: number;
  /** Passes nothing on, not even a close, until `thaw`. New connections are accepted and frozen too. */
  freeze(): void;
  thaw(): void;
  /** Drops every open connection. New ones are served. */
  cut(): void;
  /** Cuts once, when this many more bytes have been passed on. */
  cutAfter(bytes: number): void;
  /** Freezes once, when at least this many more bytes have been passed on. */
  freezeAfter(bytes: number): void;
  isFrozen(): boolean;
  stop(): Promise<void>;
}

const MAX_IN_FLIGHT = 8 * MIB;

/** A proxy to a loopback port. `latency` is added to each round trip, in milliseconds. */
export async function startTcpProxy(targetPort: number, { latency = 0 } = {}): Promise<TcpProxy> {
  const sockets = new Set<Socket>();
  let frozen: Promise<void> | undefined;
  let release = () => {};
  let allowance = Infinity;
  let untilFrozen = Infinity;

  function forward(from: Socket, to: Socket): void {
    let queue = Promise.resolve();
    let inFlight = 0;
    function later(action: () => void): void {
      const due = performance.now() + latency / 2;
      queue = queue.then(async () => {
        if (due > performance.now()) await sleep(due - performance.now());
        await frozen;
        action();
      });
    }
    sockets.add(from);
    from.on('error', () => later(() => to.destroy()));
    from.on('end', () => later(() => to.end()));
    from.on('close', () => sockets.delete(from));
    from.on('data', (chunk: Buffer) => {
      inFlight += chunk.length;
      if (inFlight > MAX_IN_FLIGHT) from.pause();
      later(() => {
        to.write(chunk.subarray(0, allowance), () => {
          inFlight -= chunk.length;
          if (inFlight <= MAX_IN_FLIGHT) from.resume();
        });
        allowance -= chunk.length;
        if (allowance <= 0) cut();
        untilFrozen -= chunk.length;
        if (untilFrozen <= 0) freeze();
      });
    });
  }

  const options = { noDelay: true, allowHalfOpen: true };
  const server = createServer(options, (client) => {
    const upstream = connect({ host: '127.0.0.1', port: targetPort, ...options });
    forward(client, upstream);
    forward(upstream, client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  function freeze(): void {
    untilFrozen = Infinity;
    frozen ??= new Promise((resolve) => {
      release = resolve;
    });
  }

  function cut(): void {
    allowance = Infinity;
    for (const socket of sockets) socket.destroy();
  }

  return {
    port: (server.address() as AddressInfo).port,
    freeze,
    freezeAfter(bytes) {
      untilFrozen = bytes;
    },
    isFrozen: () => !!frozen,
    thaw() {
      frozen = undefined;
      release();
    },
    cut,
    cutAfter(bytes) {
      allowance = bytes;
    },
    async stop() {
      cut();
      await once(server.close(), 'close');
    },
  };
}

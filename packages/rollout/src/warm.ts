import { isDeepStrictEqual } from 'node:util';
import { SECOND } from '@dymploy/core';
import type { Connection, Machine } from '@dymploy/deploy';
import type { Target } from './contract.ts';

/** An older one may have been dropped unnoticed, and beside so long a packing it saves nothing. */
const USABLE_FOR = 20 * SECOND;

export interface WarmConnection {
  /** The same target, whose first `connect` takes this connection if it still fits. */
  lendTo(target: Target): Target;
  /** Closes it unless it was taken. */
  drop(): void;
}

export function connectAhead({ config, transport }: Target, owner: string): WarmConnection | undefined {
  if (transport.kind !== 'machine') return undefined;
  const dropped = new AbortController();
  const since = performance.now();
  let pending: Promise<Connection> | undefined = transport.connect(owner, dropped.signal);
  // A failure that is already past is not final: the target gets a new try at its turn.
  pending.catch(drop);

  function drop(): void {
    if (!pending) return;
    pending.then((connection) => connection.close()).catch(() => {});
    pending = undefined;
    dropped.abort(new Error('the connection is not needed'));
  }

  function take(signal: AbortSignal): Promise<Connection> | undefined {
    if (signal.aborted || performance.now() - since > USABLE_FOR) drop();
    const taken = pending;
    pending = undefined;
    const giveUp = () => dropped.abort(signal.reason);
    if (taken) signal.addEventListener('abort', giveUp);
    return taken?.finally(() => signal.removeEventListener('abort', giveUp));
  }

  return {
    drop,
    lendTo(target) {
      const machine = target.transport;
      if (machine.kind !== 'machine' || !isDeepStrictEqual(target.config, config)) return target;
      const connect: Machine['connect'] = (name, signal, resumes) =>
        take(signal) ?? machine.connect(name, signal, resumes);
      return { ...target, transport: { kind: 'machine', uploadDir: machine.uploadDir, connect } };
    },
  };
}

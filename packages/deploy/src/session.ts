import { messageOf } from '@dymploy/core';
import type { Output } from '@dymploy/runner-contract';
import { type Arrival, type ArrivalContext, logInAndTakeTurn } from './arrival.ts';
import type { Connection, Machine } from './machine.ts';

const MOST_CAPTURED_BYTES = 1024 * 1024;

/** One turn on a machine. Its connection is made again when it breaks, so that recovery and clean-up get their chance. */
export class Session {
  readonly home: string;
  readonly endTurnScript: string;
  readonly waited: number;
  #connection: Connection;
  readonly #connectAgain: (signal: AbortSignal) => Promise<Arrival>;
  #broken = false;
  #reconnecting?: Promise<void>;
  /** Why reconnecting failed. Kept, so that each later step does not wait for the same answer. */
  #loss?: Error;

  static async open(machine: Machine, owner: string, context: ArrivalContext) {
    const first = await logInAndTakeTurn(machine, owner, context);
    return new Session(first, (signal) => {
      context.reporter.log('connecting again');
      return logInAndTakeTurn(
        machine,
        owner,
        { ...context, signal, patience: signal },
        first.connection.turn,
      );
    });
  }

  private constructor(
    { connection, waited }: Arrival,
    connectAgain: (signal: AbortSignal) => Promise<Arrival>,
  ) {
    this.home = connection.home;
    this.endTurnScript = connection.endTurnScript;
    this.waited = waited;
    this.#connection = connection;
    this.#connectAgain = connectAgain;
  }

  async use<Result>(signal: AbortSignal, work: (connection: Connection) => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    if (this.#loss) throw this.#loss;
    if (this.#broken) {
      this.#reconnecting ??= this.#reconnect(signal).finally(() => {
        this.#reconnecting = undefined;
      });
      await this.#reconnecting;
    }
    try {
      return await work(this.#connection);
    } catch (error) {
      if (!signal.aborted) this.#broken = true;
      throw error;
    }
  }

  /** Runs one of dymploy's own scripts and resolves to its output. A failure carries its error text. */
  async script(script: string, signal: AbortSignal): Promise<string> {
    const [stdout, stderr] = [capture(), capture()];
    const code = await this.use(signal, (connection) => connection.run({ script, stdout, stderr, signal }));
    if (code === 0) return stdout.text();
    throw new Error(stderr.text().trim().split('\n').slice(-3).join('; ') || `a command exited with ${code}`);
  }

  /** For a script that may run twice: it also survives a connection that is found broken only now. */
  async insist(script: string, signal: AbortSignal): Promise<string> {
    const wasBroken = this.#broken;
    return this.script(script, signal).catch((error) => {
      if (wasBroken || !this.#broken) throw error;
      return this.script(script, signal);
    });
  }

  /** Lets the next call try to reconnect, although an earlier try failed. */
  forgetLoss(): void {
    this.#loss = undefined;
  }

  close(): void {
    this.#connection.close();
  }

  async #reconnect(signal: AbortSignal): Promise<void> {
    this.close();
    try {
      this.#connection = (await this.#connectAgain(signal)).connection;
      this.#broken = false;
    } catch (error) {
      if (!signal.aborted) this.#loss = new Error(`cannot connect again: ${messageOf(error)}`);
      throw this.#loss ?? error;
    }
  }
}

function capture(): Output & { text(): string } {
  const chunks: Uint8Array[] = [];
  let size = 0;
  return {
    write(chunk) {
      size += chunk.length;
      if (size <= MOST_CAPTURED_BYTES) chunks.push(chunk);
    },
    end() {},
    text: () => Buffer.concat(chunks).toString(),
  };
}

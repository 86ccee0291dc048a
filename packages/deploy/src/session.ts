import { messageOf } from '@dymploy/core';
import type { Output, Reporter } from '@dymploy/runner-contract';
import type { Connection, Machine } from './machine.ts';

const MOST_CAPTURED_BYTES = 1024 * 1024;

/** A connection that is made again when it breaks, so that recovery and clean-up still get their chance. */
export class Session {
  readonly home: string;
  #connection: Connection;
  readonly #connect: (signal: AbortSignal) => Promise<Connection>;
  readonly #reporter: Reporter;
  #broken = false;
  #reconnecting?: Promise<void>;
  /** Why reconnecting failed. Kept, so that each later step does not wait for the same answer. */
  #loss?: Error;

  static async open(machine: Machine, owner: string, reporter: Reporter, signal: AbortSignal) {
    const connect = (deadline: AbortSignal) => machine.connect(owner, deadline);
    return new Session(await connect(signal), connect, reporter);
  }

  private constructor(
    connection: Connection,
    connect: (signal: AbortSignal) => Promise<Connection>,
    reporter: Reporter,
  ) {
    this.home = connection.home;
    this.#connection = connection;
    this.#connect = connect;
    this.#reporter = reporter;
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
    this.#reporter.log('connecting again');
    this.close();
    try {
      this.#connection = await this.#connect(signal);
      await this.#connection.endLeftovers(signal);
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

import { setImmediate } from 'node:timers/promises';
import { CompiledQuery, type Kysely, type Transaction } from 'kysely';
import type { Tables } from './tables.ts';

export type Database = Kysely<Tables>;
export type Write = Transaction<Tables>;

export interface Store {
  /** For reads. Inside `write`, use the transaction: there is one connection, so this would wait for ever. */
  db: Database;
  /**
   * Runs `work` atomically and resolves once it is on disk. Writes that wait together share one commit, in
   * the order of their calls, and one that throws is undone alone. `work` must await nothing but its queries.
   */
  write<Result>(work: (transaction: Write) => Promise<Result>): Promise<Result>;
  /** Waits for the writes under way. */
  close(): Promise<void>;
}

interface WaitingWrite {
  work(transaction: Write): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const SAVEPOINT = CompiledQuery.raw('savepoint one_write');
const UNDO = CompiledQuery.raw('rollback to one_write');
const RELEASE = CompiledQuery.raw('release one_write');

/** Bounds how long one commit keeps the event loop. */
const LARGEST_BATCH = 256;

export function createStore(db: Database): Store {
  const waiting: WaitingWrite[] = [];
  let committing: Promise<void> | undefined;

  async function commitAll(): Promise<void> {
    while (waiting.length > 0) {
      await setImmediate();
      await commit(db, waiting.splice(0, LARGEST_BATCH));
    }
    committing = undefined;
  }

  return {
    db,
    write: (work) =>
      new Promise((resolve, reject) => {
        waiting.push({ work, resolve, reject });
        committing ??= commitAll();
      }),
    async close() {
      await committing;
      await db.destroy();
    },
  };
}

async function commit(db: Database, batch: WaitingWrite[]): Promise<void> {
  const answers: (() => void)[] = [];
  try {
    await db.transaction().execute(async (transaction) => {
      for (const { work, resolve, reject } of batch) {
        await transaction.executeQuery(SAVEPOINT);
        try {
          const result = await work(transaction);
          answers.push(() => resolve(result));
        } catch (error) {
          // Answered now: a full disk ends the whole transaction, and the undo below would hide that cause.
          reject(error);
          await transaction.executeQuery(UNDO);
        }
        await transaction.executeQuery(RELEASE);
      }
    });
    for (const answer of answers) answer();
  } catch (error) {
    for (const { reject } of batch) reject(error);
  }
}

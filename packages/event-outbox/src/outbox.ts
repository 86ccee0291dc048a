import { type Logger, SECOND, type SinkBacklog } from '@dymploy/core';
import type { Store, Write } from '@dymploy/store';
import { type Courier, startCourier } from './courier.ts';
import type { Receiver } from './receiver.ts';

/** What one receiver may fall behind by. Without a bound, a forgotten one would fill the disk. */
export const LONGEST_BACKLOG = 100_000;

export interface Outbox<Event> {
  /** Stores the event with the change that it reports, so that neither exists without the other. */
  record(write: Write, event: Event): Promise<void>;
  backlogs(): Promise<SinkBacklog[]>;
  /** Drops the oldest events of a receiver that is past `LONGEST_BACKLOG`, and logs that. */
  prune(): Promise<void>;
  /** Gives receivers that answer this long to take what is left. The rest waits for the next start. */
  close(grace?: number): Promise<void>;
}

export interface OutboxOptions<Event> {
  store: Store;
  /** Asked at each use, so that keys can be replaced. The names must stay the same. */
  receivers(): Receiver<Event>[];
  logger: Logger;
  /** Milliseconds before the first retry; the wait doubles up to thirty times that. */
  firstRetry?: number;
}

/** Delivers to each receiver in order and at least once, independently of the others. */
export async function openOutbox<Event>(options: OutboxOptions<Event>): Promise<Outbox<Event>> {
  const { store, receivers, logger, firstRetry = 2 * SECOND } = options;
  const events = await store.write(async (write) => {
    await enrol(write, receivers());
    return dismissOthers(
      write,
      receivers().map(({ name }) => name),
    );
  });
  if (events > 0) logger.warn({ events }, 'a removed receiver had a backlog: only new receivers get it');
  const couriers = new Map<string, Courier>();
  for (const first of receivers()) {
    const receiver = () => receivers().find(({ name }) => name === first.name) ?? first;
    couriers.set(first.name, startCourier({ store, receiver, logger, firstRetry }));
  }

  return {
    async record(write, event) {
      for (const receiver of receivers()) {
        if (!receiver.wants(event)) continue;
        await append(write, receiver, JSON.stringify(event));
        // Its read waits for the connection, and so for this write to end.
        couriers.get(receiver.name)?.wake();
      }
    },
    async backlogs() {
      const counts = await store.db
        .selectFrom('outbox')
        .select(({ fn }) => ['receiver', fn.countAll<number>().as('count')])
        .groupBy('receiver')
        .execute();
      return [...couriers].map(([name, courier]) => ({
        name,
        backlog: counts.find(({ receiver }) => receiver === name)?.count ?? 0,
        last_error: courier.lastError(),
      }));
    },
    async prune() {
      for (const name of couriers.keys()) {
        const dropped = await store.write((write) => dropOverflow(write, name));
        if (dropped > 0)
          logger.error({ receiver: name, dropped }, 'a receiver is too far behind: events dropped');
      }
    },
    async close(grace = 5 * SECOND) {
      await Promise.all([...couriers.values()].map((courier) => courier.stop(grace)));
    },
  };
}

/** Resolves to how many events the receivers that are gone had not taken. */
async function dismissOthers(write: Write, names: string[]): Promise<number> {
  await write.deleteFrom('outbox_receivers').where('name', 'not in', names).execute();
  const removed = await write
    .deleteFrom('outbox')
    .where('receiver', 'not in', names)
    .executeTakeFirstOrThrow();
  return Number(removed.numDeletedRows);
}

/** A new receiver starts at the oldest event that is still kept, so one that is renamed loses none. */
async function enrol<Event>(write: Write, receivers: Receiver<Event>[]): Promise<void> {
  const known = await write.selectFrom('outbox_receivers').select('name').execute();
  const added = receivers.filter((receiver) => !known.some(({ name }) => name === receiver.name));
  if (added.length === 0) return;
  const kept = await write
    .selectFrom('outbox')
    .select('event')
    .groupBy('event')
    .orderBy(({ fn }) => fn.min('seq'))
    .execute();
  for (const receiver of added) {
    await write.insertInto('outbox_receivers').values({ name: receiver.name }).execute();
    for (const { event } of kept) {
      if (receiver.wants(JSON.parse(event))) await append(write, receiver, event);
    }
  }
}

function append(write: Write, { name }: { name: string }, event: string): Promise<unknown> {
  return write.insertInto('outbox').values({ receiver: name, event }).execute();
}

async function dropOverflow(write: Write, receiver: string): Promise<number> {
  const newestToDrop = write
    .selectFrom('outbox')
    .select('seq')
    .where('receiver', '=', receiver)
    .orderBy('seq', 'desc')
    .limit(1)
    .offset(LONGEST_BACKLOG);
  const { numDeletedRows } = await write
    .deleteFrom('outbox')
    .where('receiver', '=', receiver)
    .where('seq', '<=', newestToDrop)
    .executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}

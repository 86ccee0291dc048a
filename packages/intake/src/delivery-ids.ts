import { DAY } from '@dymploy/core';
import type { Store, Write } from '@dymploy/store';

const KEPT = { count: 10_000, age: DAY };
const PAGE = 1000;

export type DeliveryIds = ReturnType<typeof createDeliveryIds>;

/**
 * The deliveries that have had their final answer. One without a key is always new.
 *
 * An index of random ids would dirty a page for each delivery, so the table has none. Memory says where to look
 * and the row decides, which keeps the answer right after a write that was undone.
 */
export function createDeliveryIds(store: Store) {
  const selectNewest = store.precompile((db) =>
    db.selectFrom('deliveries').select(['position', 'key']).orderBy('position', 'desc').limit(KEPT.count),
  );
  const selectAt = store.precompile((db, { position }: { position: number }) =>
    db.selectFrom('deliveries').select('key').where('position', '=', position),
  );
  const insert = store.precompile((db, { key, received_at }: { key: string; received_at: number }) =>
    db.insertInto('deliveries').values({ key, received_at }).returning(['position', 'key']),
  );
  const positions = new Map<string, number>();
  const ring: { position: number; key: string }[] = [];

  function index(row: { position: number; key: string }): void {
    const oldest = ring[row.position % KEPT.count];
    if (oldest && positions.get(oldest.key) === oldest.position) positions.delete(oldest.key);
    ring[row.position % KEPT.count] = row;
    positions.set(row.key, row.position);
  }

  function has(write: Write, key: string | undefined): boolean {
    if (key === undefined) return false;
    if (ring.length === 0) selectNewest(write, {}).reverse().forEach(index);
    const position = positions.get(key);
    return position !== undefined && selectAt(write, { position })[0]?.key === key;
  }

  return {
    has,
    add(write: Write, key: string | undefined): void {
      if (key !== undefined && !has(write, key))
        insert(write, { key, received_at: Date.now() }).forEach(index);
    },
    async prune(): Promise<void> {
      for (let removed = PAGE; removed === PAGE; ) removed = await store.write(removePage);
    },
  };
}

async function removePage(write: Write): Promise<number> {
  const positions = write.selectFrom('deliveries').select('position');
  const newest = await positions.orderBy('position', 'desc').limit(1).executeTakeFirst();
  const expired = positions
    .where((eb) =>
      eb('position', '<=', (newest?.position ?? 0) - KEPT.count).or(
        'received_at',
        '<',
        Date.now() - KEPT.age,
      ),
    )
    .orderBy('position')
    .limit(PAGE);
  const result = await write.deleteFrom('deliveries').where('position', 'in', expired).executeTakeFirst();
  return Number(result.numDeletedRows);
}

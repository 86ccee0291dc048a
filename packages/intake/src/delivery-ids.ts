import { DAY } from '@dymploy/core';
import type { Store, Write } from '@dymploy/store';

const KEPT = { count: 10_000, age: DAY };
const PAGE = 1000;

export type DeliveryIds = ReturnType<typeof createDeliveryIds>;

/** The deliveries that have had their final answer. One without a key is always new. */
export function createDeliveryIds(store: Store) {
  const select = store.precompile((db, { key }: { key: string }) =>
    db.selectFrom('deliveries').select('position').where('key', '=', key),
  );
  const insert = store.precompile((db, { key, received_at }: { key: string; received_at: number }) =>
    db.insertInto('deliveries').orIgnore().values({ key, received_at }),
  );

  return {
    has: (write: Write, key: string | undefined) => key !== undefined && select(write, { key }).length > 0,
    add(write: Write, key: string | undefined): void {
      if (key !== undefined) insert(write, { key, received_at: Date.now() });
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

import { createHash } from 'node:crypto';

export type Random = ReturnType<typeof seeded>;

/** The same choices for the same seed. What the machine does in between is not repeated. */
export function seeded(seed: string) {
  let drawn = 0;
  const below = (limit: number) =>
    createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % limit;
  return {
    below,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item,
    /** For work that runs beside other work, so that the order of their draws does not matter. */
    fork: (name: string): { below: typeof below; pick<Item>(items: readonly Item[]): Item } =>
      seeded(`${seed} ${name}`),
  };
}

export interface Room<Item> {
  /** How many items may be in work at once. */
  count: number;
  /** How much they may weigh together. One item alone may weigh more. */
  weight?: { of(item: Item): number; limit: number };
}

/**
 * Works on the items side by side, and takes the next only when there is room. After a failure it starts no
 * more, waits for those in work, and rejects with the first error.
 */
export async function inParallel<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  { count, weight = { of: () => 0, limit: 1 } }: Room<Item>,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const errors: unknown[] = [];
  let running = 0;
  let load = 0;
  let wake = () => {};
  const oneEnds = () =>
    new Promise<void>((resolve) => {
      wake = resolve;
    });

  async function start(item: Item): Promise<void> {
    const itemWeight = weight.of(item);
    running++;
    load += itemWeight;
    try {
      await work(item);
    } catch (error) {
      errors.push(error);
    }
    running--;
    load -= itemWeight;
    wake();
  }

  try {
    for await (const item of items) {
      if (errors.length === 0) void start(item);
      while (running >= count || load >= weight.limit) await oneEnds();
      if (errors.length > 0) break;
    }
  } catch (error) {
    errors.push(error);
  }
  while (running > 0) await oneEnds();
  if (errors.length > 0) throw errors[0];
}

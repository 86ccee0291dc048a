// Readers for what the other side sends. A missing or null field is empty. Errors never repeat a value.

export function readObject(value: unknown, name: string): Record<string, unknown> {
  const object = value ?? {};
  if (typeof object !== 'object' || Array.isArray(object)) throw new Error(`${name} is not an object`);
  return object as Record<string, unknown>;
}

export function readText(value: unknown, name: string): string {
  const text = value ?? '';
  if (typeof text !== 'string') throw new Error(`${name} is not a string`);
  // Half of a surrogate pair becomes U+FFFD, as it would on its way into the database.
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

export function readName(value: unknown, name: string): string {
  const text = readText(value, name);
  if (!text) throw new Error(`${name} is empty`);
  return text;
}

export function readInteger(value: unknown, name: string): number {
  const number = value ?? 0;
  if (!Number.isSafeInteger(number)) throw new Error(`${name} is not an integer`);
  return number as number;
}

export function readList<Item>(
  value: unknown,
  name: string,
  readItem: (item: unknown, name: string) => Item,
): Item[] | null {
  if (value === undefined || value === null) return null;
  if (!Array.isArray(value)) throw new Error(`${name} is not an array`);
  return value.map((item, index) => readItem(item, `${name}[${index}]`));
}

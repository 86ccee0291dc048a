import type { Place } from './place.ts';
import type { Schema } from './schema.ts';
import { didYouMean } from './suggest.ts';

export const BOOLEAN_WORDS = new Map([
  ['true', true],
  ['false', false],
  ['yes', true],
  ['no', false],
  ['on', true],
  ['off', false],
]);

const NUMBER = /^([-+]?(\d[\d_]*(\.\d*)?|\.\d+)(e[-+]?\d+)?|0x[\da-f]+|0o[0-7]+)$/i;

export function readText(schema: Schema, place: Place): string {
  const { tree } = place;
  const { pattern, minLength = 0, maxLength = Infinity, reading } = schema;
  const expected = reading?.expected ?? (pattern ? `text that matches ${pattern}` : 'text');
  if (tree?.kind === 'map' || tree?.kind === 'list') {
    const advice = tree.kind === 'map' ? '; put text that holds ": " or starts with { in quotes' : '';
    place.reject(`must be ${expected}, not a ${tree.kind}${advice}`);
    return '';
  }
  const text = tree?.kind === 'scalar' ? tree.text : '';
  // Our own limits count bytes; JSON Schema counts characters.
  const [length, unit] = reading ? [Buffer.byteLength(text), 'bytes'] : [[...text].length, 'characters'];
  if (length > maxLength) place.reject(`is ${length} ${unit} long; the limit is ${maxLength}`);
  else if (text.includes('\0')) place.reject('must not hold a NUL character');
  else if (pattern && !new RegExp(pattern, 'u').test(text)) place.reject(`must be ${expected}`);
  else if (length < minLength)
    place.reject(text ? `needs at least ${minLength} ${unit}` : 'must not be empty');
  return text;
}

export function readNumber(schema: Schema, place: Place): number {
  const { tree } = place;
  const value = tree?.kind === 'scalar' ? parseNumber(tree.text) : Number.NaN;
  const bounds = describeBounds(schema);
  const expected = `must be a ${schema.type === 'integer' ? 'whole ' : ''}number${bounds && `, ${bounds}`}`;
  if (!isWithinBounds(schema, value)) place.reject(expected);
  else if (tree?.kind === 'scalar' && tree.quoted) place.reject(`${expected}: remove the quotes`);
  return value;
}

export function readBoolean(place: Place): boolean {
  const { tree } = place;
  const value = tree?.kind === 'scalar' ? BOOLEAN_WORDS.get(tree.text.toLowerCase()) : undefined;
  if (value === undefined) place.reject('must be true or false');
  return value ?? false;
}

export function readChoice(choices: unknown[], place: Place): unknown {
  const { text, quoted } = place.tree?.kind === 'scalar' ? place.tree : { text: '', quoted: false };
  const choice = choices.find((candidate) => String(candidate ?? '') === text);
  const words = choices.map(String);
  const expected = `must be ${words.length > 1 ? 'one of ' : ''}${words.join(', ')}`;
  if (choice === undefined)
    place.reject(expected + (words.length > 1 && text ? didYouMean(text, words) : ''));
  else if (quoted && typeof choice === 'number') place.reject(`${expected}: remove the quotes`);
  return choice === undefined ? choices[0] : choice;
}

export function describeBounds(schema: Schema): string {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  const parts =
    minimum !== undefined && maximum !== undefined
      ? { [`from ${minimum} to`]: maximum }
      : { 'at least': minimum, above: exclusiveMinimum, 'at most': maximum, below: exclusiveMaximum };
  return Object.entries({ ...parts, 'a multiple of': multipleOf })
    .flatMap(([words, bound]) => (bound === undefined ? [] : `${words} ${bound}`))
    .join(' and ');
}

function parseNumber(text: string): number {
  return NUMBER.test(text) ? Number(text.replaceAll('_', '')) : Number.NaN;
}

function isWithinBounds(schema: Schema, value: number): boolean {
  return (
    (schema.type !== 'integer' || Number.isSafeInteger(value)) &&
    value >= (schema.minimum ?? -Infinity) &&
    value <= (schema.maximum ?? Infinity) &&
    value > (schema.exclusiveMinimum ?? -Infinity) &&
    value < (schema.exclusiveMaximum ?? Infinity) &&
    (!schema.multipleOf || Number.isInteger(value / schema.multipleOf))
  );
}

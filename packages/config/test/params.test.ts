import * as Type from 'typebox';
import { expect, test } from 'vitest';
import { BuildParamsSchema, duration, parseConfig, readParams } from '../src/index.ts';

const paramsOf = (text) => parseConfig(`runner: {kind: plugin, params: ${text}}`).runner.params;
const read = (schema, params) => readParams(schema, params, 'runner.params');

const PLUGIN = {
  type: 'object',
  required: ['pool'],
  properties: {
    pool: { type: 'string', minLength: 2 },
    note: { type: 'string' },
    size: { type: 'integer', minimum: 1, default: 3 },
    spot: { type: 'boolean' },
    mode: { anyOf: [{ const: 'fast' }, { const: 'safe' }] },
    port: { type: ['string', 'number'] },
    zones: { type: 'array', items: { enum: ['a', 'b'] }, uniqueItems: true },
    labels: { type: 'object', additionalProperties: { type: 'string' } },
    extra: {},
  },
};

test('build params get their defaults and units', () => {
  const limits = { memory: 4 * 1024 ** 3, cpus: 2, timeout: 3_600_000 };
  expect(read(BuildParamsSchema, undefined)).toEqual({
    depth: 0,
    submodules: false,
    cache_scope: 'branch',
    limits,
    allowed_addresses: [],
    fork_allowed_addresses: [],
  });
  expect(
    read(
      BuildParamsSchema,
      paramsOf('{submodules: yes, limits: {cpus: 1.50, memory: 1k}, allowed_targets: []}'),
    ),
  ).toMatchObject({
    submodules: true,
    limits: { cpus: 1.5, memory: 1024 },
    allowed_targets: [],
  });
});

test('a plain JSON Schema is followed, and text stays as typed', () => {
  const params = paramsOf(
    '{pool: 1.10, note: "", spot: on, mode: safe, port: 80, labels: {__proto__: 0755}, extra: [1, {a: true}]}',
  );
  const { labels, ...rest } = read(PLUGIN, JSON.parse(JSON.stringify(params)));
  expect(rest).toEqual({
    pool: '1.10',
    note: '',
    size: 3,
    spot: true,
    mode: 'safe',
    port: 80,
    extra: [1, { a: true }],
  });
  expect(Object.entries(labels)).toEqual([['__proto__', '0755']]);
});

test('every problem of the params is listed', () => {
  expect(() => read(PLUGIN, { sise: 1, size: 0.5, mode: 'fats', zones: ['a', 'a'] })).toThrow(
    [
      '5 problems:',
      'runner.params.sise: unknown key; did you mean "size"?',
      'runner.params.pool: is required',
      'runner.params.size: must be a whole number, at least 1',
      'runner.params.mode: must be one of fast, safe; did you mean "fast"?',
      'runner.params.zones[1]: "a" is already used by runner.params.zones[0]: list it once',
    ].join('\n  - '),
  );
});

test("TypeBox's own builders mix with ours", () => {
  const schema = Type.Object({
    wait: Type.Optional(duration()),
    counts: Type.Record(Type.String(), Type.Number()),
  });
  expect(read(schema, { wait: '2s', counts: { a: 1 } })).toEqual({ wait: 2000, counts: { a: 1 } });
  expect(() => read(schema, { counts: { a: 'x' } })).toThrow('runner.params.counts.a: must be a number');
});

test('a schema that cannot be followed is refused, not skipped', () => {
  expect(() => read({ properties: { a: { $ref: '#/x' } } }, { a: 1 })).toThrow('its schema uses $ref');
});

test('a value that holds itself is refused', () => {
  const params = { extra: {} };
  params.extra = params;
  expect(() => read(PLUGIN, params)).toThrow('levels deep');
});

import type { TSchema } from 'typebox';
import { BOOLEAN_WORDS } from './read-scalar.ts';
import { mustBeWritten, type Schema, valueSchemaOf } from './schema.ts';

/** A standard JSON Schema of the file as users write it, for editors. */
export function toJsonSchema(schema: TSchema): Record<string, unknown> {
  const published = { $schema: 'http://json-schema.org/draft-07/schema#', ...publish(schema as Schema) };
  return JSON.parse(JSON.stringify(published, (key, value) => (key.startsWith('~') ? undefined : value)));
}

function publish(schema: Schema): Schema {
  const { reading, properties, items, anyOf, propertyNames } = schema;
  const values = valueSchemaOf(schema);
  const required = schema.required?.filter((key) => mustBeWritten(schema, key));
  const keys = Object.entries(properties ?? {}).map(([key, property]) => [
    key,
    required?.includes(key) ? publish(property) : orNull(publish(property)),
  ]);
  return {
    ...schema,
    ...scalarForms(schema),
    reading: undefined,
    required: required?.length ? required : undefined,
    properties: properties && Object.fromEntries(keys),
    items: items && publish(items),
    anyOf: anyOf?.map(publish),
    propertyNames: propertyNames && { ...publish(propertyNames), type: 'string' },
    ...(values && { additionalProperties: orNull(publish(values)) }),
    ...(reading?.zeroIsDefault && schema.type !== 'string' && { minimum: 0, exclusiveMinimum: undefined }),
  };
}

/** An editor takes `4000` for a number and `yes` for text, whatever the key means. */
function scalarForms({ type, pattern }: Schema): Schema {
  if (type === 'boolean') return { type: undefined, enum: [true, false, ...BOOLEAN_WORDS.keys()] };
  if (type !== 'string') return {};
  const takes = (sample: string) => new RegExp(pattern ?? '', 'u').test(sample);
  return { type: ['string', ...(takes('1') ? ['number'] : []), ...(takes('true') ? ['boolean'] : [])] };
}

function orNull(schema: Schema): Schema {
  if (schema.enum) return { ...schema, enum: [...schema.enum, null] };
  if (schema.anyOf) return { ...schema, anyOf: [...schema.anyOf, { type: 'null' }] };
  return schema.type ? { ...schema, type: [schema.type, 'null'].flat() } : schema;
}

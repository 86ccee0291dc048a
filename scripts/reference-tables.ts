import {
  BuildParamsSchema,
  ClusterParamsSchema,
  ConfigSchema,
  describeBounds,
  mustBeWritten,
  type Schema,
  valueSchemaOf,
} from '../packages/config/src/index.ts';
import { ManifestSchema } from '../packages/manifest/src/index.ts';

export const REFERENCE_PAGES: Record<string, Schema[]> = {
  'docs/manifest.md': [ManifestSchema as Schema],
  'docs/configuration.md': [
    ConfigSchema as Schema,
    { ...BuildParamsSchema, title: 'runner params' } as Schema,
    { ...ClusterParamsSchema, title: 'kubernetes params' } as Schema,
  ],
};

const BLOCK = /(<!-- generated from the schema: (.+?) -->\n).*?(<!-- end -->)/gs;
const TYPE_NAMES: Record<string, string> = { string: 'text', integer: 'whole number', object: 'map' };

/**
 * Fills each marked block. A block names either a schema by its title, or some top-level keys. Throws if the
 * page has no block for one of them, so that no key goes undocumented.
 */
export function fillTables(page: string, schemas: Schema[]): string {
  const [root = {}] = schemas;
  const tables = new Map<string, string[]>();
  for (const key of Object.keys(root.properties ?? {})) tables.set(key, rowsOfKey(root, key, ''));
  for (const schema of schemas.flatMap(descendants)) {
    if (schema !== root && schema.properties && schema.title)
      tables.set(schema.title, rowsOfKeys(schema, ''));
  }
  const filled = page.replace(BLOCK, (_, start: string, names: string, end: string) => {
    const rows = names.split(', ').flatMap((name) => {
      const found = tables.get(name);
      if (!found) throw new Error(`the schema has no "${name}", or the page asks for it twice`);
      tables.delete(name);
      return found;
    });
    return `${start}\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n${rows.join('\n')}\n\n${end}`;
  });
  if (tables.size > 0) throw new Error(`the page has no block for: ${[...tables.keys()].join(', ')}`);
  return filled;
}

function descendants(schema: Schema): Schema[] {
  const children = [
    ...Object.values(schema.properties ?? {}),
    ...(schema.anyOf ?? []),
    schema.items,
    valueSchemaOf(schema),
  ];
  return [schema, ...children.flatMap((child) => (child ? descendants(child) : []))];
}

function rowsOfKeys(parent: Schema, prefix: string): string[] {
  return Object.keys(parent.properties ?? {}).flatMap((key) => rowsOfKey(parent, key, prefix));
}

function rowsOfKey(parent: Schema, key: string, prefix: string): string[] {
  const schema = parent.properties?.[key] ?? {};
  const path = prefix + key;
  const shown = typeof schema.default !== 'object' && (schema.default ?? '') !== '';
  const initial = mustBeWritten(parent, key) ? 'required' : shown ? `\`${schema.default}\`` : '';
  const row = `| \`${path}\` | ${typeOf(schema)} | ${initial} | ${schema.description ?? ''} |`;
  const values = valueSchemaOf(schema);
  const [inner, suffix] = schema.items ? [schema.items, '[]'] : values ? [values, '.<name>'] : [schema, ''];
  return [row, ...(inner.title ? [] : rowsOfKeys(inner, `${path}${suffix}.`))];
}

function typeOf(schema: Schema): string {
  const { title, type = '', items, minItems, maxItems, maxProperties, maxLength, reading } = schema;
  const values = valueSchemaOf(schema);
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (title && schema.properties) return `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`;
  if (title) return reading?.bounds ? `${title} (${reading.bounds})` : title;
  if (items) {
    const count = describeBounds({ minimum: minItems || undefined, maximum: maxItems });
    return `list${count && ` (${count})`} of ${typeOf(items)}`;
  }
  if (values) return `map${maxProperties ? ` (at most ${maxProperties})` : ''} of ${typeOf(values)}`;
  const bounds = maxLength
    ? `at most ${maxLength} bytes`
    : describeBounds(schema).replace(/^at least 0$/, '');
  return `${TYPE_NAMES[String(type)] ?? type}${bounds && ` (${bounds})`}`;
}

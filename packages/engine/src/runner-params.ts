export const PARAMS = 'runner.params';

/** The entries that a schema names. `runner.params` holds the common ones beside a runner's own. */
export function partOf(schema: { properties: object }, params: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(params).filter(([key]) => Object.hasOwn(schema.properties, key)));
}

import type { Place } from './place.ts';
import type { Tree } from './tree.ts';

/** The JSON Schema keywords that the reader follows. A schema describes the file; its type, the result. */
export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  /** As a user would write it, so `'30s'` and not milliseconds. */
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: boolean | Schema;
  patternProperties?: Record<string, Schema>;
  propertyNames?: Schema;
  minProperties?: number;
  maxProperties?: number;
  anyOf?: Schema[];
  oneOf?: Schema[];
  reading?: Reading;
}

/** What JSON Schema cannot say. */
export interface Reading {
  /** Completes "must be …". */
  expected?: string;
  /** The bounds of a value whose schema only says that it is text. */
  bounds?: string;
  /** Whether an optional key is written in a way that means "not set". */
  isUnset?(tree: Tree): boolean;
  /** Zero stands for the default. */
  zeroIsDefault?: boolean;
  /** What to say about keys that do not belong here, but that users will try. */
  misplaced?: Record<string, string>;
  /** Picks the branch of `anyOf` that the user meant, so that its problems are the ones shown. */
  choose?(tree: Tree | undefined): number;
  /** Checks and converts. It also runs on maps and lists whose bad parts were replaced by stand-ins. */
  refine?(value: never, place: Place): unknown;
}

export function valueSchemaOf({ additionalProperties }: Schema): Schema | undefined {
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

/** TypeBox lists a key with a default as required, which is true of the result but not of the file. */
export function mustBeWritten(parent: Schema, key: string): boolean {
  return Boolean(parent.required?.includes(key)) && parent.properties?.[key]?.default === undefined;
}

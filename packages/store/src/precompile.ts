import type Sqlite from 'better-sqlite3';
import type { Compilable } from 'kysely';
import type { Database, Write } from './tables.ts';

/**
 * For hot paths, where building a query costs more than running it. `build` is called once, and may only pass
 * `values` on as parameters. The result runs inside a write and returns the rows, if the query has any.
 */
export type Precompile = <Values extends object, Row>(
  build: (db: Database, values: Values) => Compilable<Row>,
) => (write: Write, values: Values) => Row[];

export function createPrecompile(db: Database, sqlite: Sqlite.Database): Precompile {
  return <Values extends object, Row>(build: (db: Database, values: Values) => Compilable<Row>) => {
    const placeholders = new Proxy({} as Values, { get: (_, name) => ({ placeholder: name }) });
    const { sql, parameters } = build(db, placeholders).compile();
    const names = parameters.map((value) => (value as { placeholder?: keyof Values } | null)?.placeholder);
    const statement = sqlite.prepare<unknown[], Row>(sql);
    return (_write: Write, values: Values) => {
      const bound = names.map((name, index) => (name === undefined ? parameters[index] : values[name]));
      if (statement.reader) return statement.all(bound);
      statement.run(bound);
      return [];
    };
  };
}

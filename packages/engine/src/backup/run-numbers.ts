import { readTextFile } from '@dymploy/config';
import { MIB, messageOf, parseRepositoryName, UserError } from '@dymploy/core';
import type { Store } from '@dymploy/store';
import { sql } from 'kysely';

const MAX_FILE_BYTES = 64 * MIB;
const MAX_NUMBER = 1_000_000_000;

/** The last number that was given to a repository's runs. */
export interface RunNumber {
  name: string;
  number: number;
}

/** The highest number of each repository in the output of `jobs --json`, the Go program's or ours. */
export function readRunNumbers(file: string): RunNumber[] {
  try {
    const jobs = JSON.parse(readTextFile(file, { maxBytes: MAX_FILE_BYTES, followLinks: true }).text) ?? [];
    if (!Array.isArray(jobs)) throw new Error('is not a list of jobs');
    const highest = new Map<string, RunNumber>();
    for (const [index, job] of jobs.entries()) {
      if (!isRunNumber(job)) throw new Error(`job ${index + 1} has no valid name and number`);
      const key = job.name.toLowerCase();
      if (job.number > (highest.get(key)?.number ?? 0))
        highest.set(key, { name: job.name, number: job.number });
    }
    return [...highest.values()].sort((a, b) => a.name.localeCompare(b.name));
  } catch (error) {
    const why = error instanceof SyntaxError ? 'is not JSON, or is cut short' : messageOf(error);
    throw new UserError(`${file}: ${why}. Give the output of \`dymploy jobs --json --limit 0\``);
  }
}

/** Never lowers a counter. Resolves to where it stands. */
export async function raiseRunNumber(store: Store, wanted: RunNumber): Promise<RunNumber> {
  if (!isRunNumber(wanted)) {
    throw new UserError(`give a name as provider/owner/repo, and a number from 1 to ${MAX_NUMBER}`);
  }
  const { number } = await store.write((write) =>
    write
      .insertInto('run_counters')
      .values({ name_key: wanted.name.toLowerCase(), number: wanted.number })
      .onConflict((conflict) => conflict.doUpdateSet({ number: sql`max(number, excluded.number)` }))
      .returning('number')
      .executeTakeFirstOrThrow(),
  );
  return { name: wanted.name, number };
}

function isRunNumber(job: Partial<RunNumber> | null): job is RunNumber {
  const { name, number = 0 } = job ?? {};
  const isName = typeof name === 'string' && parseRepositoryName(name) !== undefined;
  return isName && Number.isInteger(number) && number >= 1 && number <= MAX_NUMBER;
}

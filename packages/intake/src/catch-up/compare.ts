import { setImmediate } from 'node:timers/promises';
import { type Repository, type Revision, repositoryKey, splitRef } from '@dymploy/core';
import { judge, type Rule } from '@dymploy/policy';
import type { Database } from '@dymploy/store';
import type { RefRow } from '../ref-memory.ts';

const PAGE = 1000;

export interface Differences {
  build: Revision[];
  /** To remember without a build. */
  record: Revision[];
  gone: string[];
}

/** The rules now, and at the last listing if there was one. */
interface Rules {
  now: Rule[];
  before: Rule[] | undefined;
}

/** Holds a repository's listing against what is remembered of its refs. */
export async function compareRefs(
  db: Database,
  { repository, tips, rules }: { repository: Repository; tips: Map<string, string>; rules: Rules },
): Promise<Differences> {
  const rows = await readRows(db, repositoryKey(repository));
  const differences: Differences = { build: [], record: [], gone: [] };
  let count = 0;
  for (const [ref, commit] of tips) {
    if (++count % PAGE === 0) await setImmediate();
    const row = rows.get(ref);
    rows.delete(ref);
    if (row?.seen === commit && !row.owed) continue;
    const revision = { ...repository, ref, commit };
    (isDue(revision, row, rules) ? differences.build : differences.record).push(revision);
  }
  differences.gone = [...rows.keys()].filter((ref) => splitRef(ref).kind !== 'other');
  return differences;
}

function isDue(revision: Revision, row: RefRow | undefined, { now, before }: Rules): boolean {
  if (revision.commit === row?.admitted || revision.commit === row?.declined) return false;
  if (!judge(now, revision).allowed) return false;
  // A delivery has vouched for it under a policy at least as new as that of the last listing.
  if (row?.owed) return true;
  // The move may be older than a change of policy, so both must allow it.
  return before ? judge(before, revision).allowed : row !== undefined;
}

async function readRows(db: Database, key: string): Promise<Map<string, RefRow>> {
  const rows = new Map<string, RefRow>();
  for (let after = ''; ; await setImmediate()) {
    const page = await db
      .selectFrom('refs')
      .selectAll()
      .where('repository', '=', key)
      .where('ref', '>', after)
      .orderBy('ref')
      .limit(PAGE)
      .execute();
    for (const row of page) rows.set(row.ref, row);
    if (page.length < PAGE) return rows;
    after = page.at(-1)?.ref as string;
  }
}

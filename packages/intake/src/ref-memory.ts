import { type Repository, type Revision, repositoryKey } from '@dymploy/core';
import type { RefTables, Store, Write } from '@dymploy/store';
import { type Selectable, sql } from 'kysely';

export type RefRow = Selectable<RefTables['refs']>;
export type RefState = Omit<RefRow, 'repository' | 'ref'>;
type Place = Repository & { ref: string };
type RepositoryRow = Pick<RefTables['repositories'], 'key' | keyof Repository>;

const UNKNOWN: RefState = { seen: null, admitted: null, declined: null, owed: 0 };

export type RefMemory = ReturnType<typeof createRefMemory>;

/** What has become of each ref. Kept apart from the jobs, so that pruning history changes nothing here. */
export function createRefMemory(store: Store) {
  const select = store.precompile((db, { repository, ref }: Pick<RefRow, 'repository' | 'ref'>) =>
    db.selectFrom('refs').selectAll().where('repository', '=', repository).where('ref', '=', ref),
  );
  const replace = store.precompile((db, { repository, ref, seen, admitted, declined, owed }: RefRow) =>
    db.replaceInto('refs').values({ repository, ref, seen, admitted, declined, owed }),
  );
  const remove = store.precompile((db, { repository, ref }: Pick<RefRow, 'repository' | 'ref'>) =>
    db.deleteFrom('refs').where('repository', '=', repository).where('ref', '=', ref),
  );
  const upsertRepository = store.precompile(
    (db, { key, provider, owner, repo, installation }: RepositoryRow) =>
      db
        .insertInto('repositories')
        .values({ key, provider, owner, repo, installation })
        .onConflict((conflict) =>
          conflict.doUpdateSet({
            owner,
            repo,
            installation: sql`coalesce(excluded.installation, installation)`,
          }),
        ),
  );
  /** By repository: the refs written since its listing was asked for. */
  const watches = new Map<string, Set<string>>();

  const keyOf = (place: Place) => ({ repository: repositoryKey(place), ref: place.ref });
  const read = (write: Write, place: Place): RefState => select(write, keyOf(place))[0] ?? UNKNOWN;

  function set(write: Write, place: Place, state: RefState | undefined): void {
    const key = keyOf(place);
    watches.get(key.repository)?.add(key.ref);
    if (state) replace(write, { ...state, ...key });
    else remove(write, key);
  }

  function know(write: Write, repository: Repository): void {
    const { provider, owner, repo, installation = null } = repository;
    upsertRepository(write, { key: repositoryKey(repository), provider, owner, repo, installation });
  }

  return {
    read,
    know,
    admit(write: Write, revision: Revision): void {
      know(write, revision);
      set(write, revision, { ...UNKNOWN, seen: revision.commit, admitted: revision.commit });
    },
    /** Dropped or skipped: catch-up must leave this commit alone. */
    decline(write: Write, revision: Revision): void {
      const { commit } = revision;
      know(write, revision);
      set(write, revision, { ...read(write, revision), seen: commit, declined: commit });
    },
    /** Seen and not built. Its webhook may still build it. */
    record(write: Write, revision: Revision): void {
      set(write, revision, { ...read(write, revision), seen: revision.commit, owed: 0 });
    },
    /** Leaves the ref's tip for catch-up to build, also at the first sight of its repository. */
    owe(write: Write, place: Place): void {
      know(write, place);
      set(write, place, { ...read(write, place), owed: 1 });
    },
    forget: (write: Write, place: Place) => set(write, place, undefined),

    /** `work` gets the refs that are written while it runs. One at a time for a repository. */
    async watching<Result>(
      key: string,
      work: (written: ReadonlySet<string>) => Promise<Result>,
    ): Promise<Result> {
      const written = new Set<string>();
      watches.set(key, written);
      return work(written).finally(() => watches.delete(key));
    },
  };
}

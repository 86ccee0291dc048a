import { BRANCHES, MINUTE, type Repository, type Revision, repositoryKey } from '@dymploy/core';
import { judge } from '@dymploy/policy';
import type { CommitFacts, Provider } from '@dymploy/provider-contract';
import { type Admission, admitPush, canSkip, forgeNamed, logFields } from '../admission.ts';
import { isRefusal } from '../answers.ts';
import { type Budget, createBudget } from '../budget.ts';
import type { Answer } from '../contract.ts';
import { compareRefs, type Differences } from './compare.ts';
import { readRepository, rulesFor, saveRules } from './repositories.ts';

export const LISTING_BUDGET = MINUTE;
const DESCRIBING_BUDGET = 5 * MINUTE;
const WRITE_SIZE = 500;
const byName = new Intl.Collator('en', { numeric: true }).compare;

/**
 * Lists one repository and admits what has moved. A ref that anything else writes meanwhile is left alone, with
 * the answer `stale`, since the listing may be the older news.
 */
export function poll<Input>(admission: Admission<Input>, named: Repository): Promise<Answer[]> {
  const { store, memory, closing } = admission;
  return memory.watching(repositoryKey(named), async (written) => {
    const { provider } = forgeNamed(admission.forges(), named.provider);
    const now = admission.rules();
    const known = await readRepository(store.db, named);
    const budget = createBudget(LISTING_BUDGET, closing);
    const repository = await withInstallation(provider, known.repository, named.installation, budget);
    const tips = await budget((signal) => provider.listRefs(repository, signal));
    const before = known.rules === null ? undefined : JSON.parse(known.rules);
    const differences = await compareRefs(store.db, { repository, tips, rules: { now, before } });

    await remember(admission, repository, differences, written);
    const rules = rulesFor(now, repository);
    await store.write(async (write) => {
      memory.know(write, repository);
      if (rules !== known.rules) await saveRules(write, repository, rules);
    });
    return admitMoves(admission, provider, differences.build, written);
  });
}

async function withInstallation(
  provider: Provider,
  repository: Repository,
  listed: number | undefined,
  budget: Budget,
) {
  const installation =
    listed ?? (await budget(async (signal) => provider.findInstallation?.(repository, signal)));
  return installation === undefined ? repository : { ...repository, installation };
}

async function remember<Input>(
  { store, memory }: Admission<Input>,
  repository: Repository,
  { record, gone }: Differences,
  written: ReadonlySet<string>,
): Promise<void> {
  const changes = [...record, ...gone.map((ref) => ({ ...repository, ref }))];
  for (let start = 0; start < changes.length; start += WRITE_SIZE) {
    await store.write(async (write) => {
      for (const change of changes.slice(start, start + WRITE_SIZE)) {
        if (written.has(change.ref)) continue;
        if ('commit' in change) memory.record(write, change as Revision);
        else memory.forget(write, change);
      }
    });
  }
}

/** Oldest commit first. Stops at a refusal, so that the next poll keeps the order. */
async function admitMoves<Input>(
  admission: Admission<Input>,
  provider: Provider,
  moves: Revision[],
  written: ReadonlySet<string>,
): Promise<Answer[]> {
  const { closing, inTurn, logger } = admission;
  const facts =
    moves.length > 1 || moves.some(canSkip)
      ? await createBudget(DESCRIBING_BUDGET, closing)((signal) => provider.describe(moves, signal))
      : new Map<string, CommitFacts>();
  const timeOf = ({ commit }: Revision) => facts.get(commit)?.time ?? 0;
  // A rebase gives many commits one time. Among those, a tag is the likelier to be behind a branch.
  const isBranch = ({ ref }: Revision) => Number(ref.startsWith(BRANCHES));
  const oldestFirst = (a: Revision, b: Revision) =>
    timeOf(a) - timeOf(b) || isBranch(a) - isBranch(b) || byName(a.ref, b.ref);
  const answers: Answer[] = [];
  for (const revision of moves.toSorted(oldestFirst)) {
    if (closing.aborted) return [...answers, 'closed'];
    if (!judge(admission.rules(), revision).allowed) continue;
    const message = facts.get(revision.commit)?.message;
    const push = { revision, message, overtaken: () => written.has(revision.ref) };
    const answer = await inTurn(revision, createBudget(LISTING_BUDGET, closing), (turn) =>
      admitPush(admission, push, turn),
    );
    answers.push(answer);
    if (answer === 'accepted') logger.info(logFields(revision), 'catch-up found a push');
    if (isRefusal(answer)) break;
  }
  return answers;
}

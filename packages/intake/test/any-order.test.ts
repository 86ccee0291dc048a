import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deletionOf, MAIN, openTestIntake, pushOf, standInForge } from './harness.ts';

const REFS = [MAIN, 'refs/tags/v1'];
const WEIGHTS = {
  push: 2,
  report: 4,
  reset: 2,
  remove: 1,
  hook: 3,
  poll: 2,
  answer: 8,
  fail: 1,
  wait: 1,
  crash: 1,
};
const action = fc.constantFrom(
  ...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name)),
);
const steps = fc.array(fc.tuple(action, fc.nat(1000)), { minLength: 20, maxLength: 60 });

test('whatever is lost, late or repeated, each move is built at most once, in order, and the last one always', async () => {
  await fc.assert(fc.asyncProperty(steps, play), { seed: 5, numRuns: 50 });
});

async function play(steps) {
  const forge = standInForge();
  let daemon = await openTestIntake(forge.provider);
  await daemon.poll();
  const moves = new Map(REFS.map((ref) => [ref, []]));
  const hooks = [];
  const questions = [];
  const underWay = [];
  forge.meanwhile = () => new Promise((answer, fail) => questions.push({ answer, fail }));

  function move(ref, commit) {
    if (commit === moves.get(ref).at(-1)) return;
    if (commit) forge.refs.set(ref, commit);
    else forge.refs.delete(ref);
    moves.get(ref).push(commit);
    hooks.push(
      commit ? pushOf(commit, ref, hooks.length % 2 ? { message: undefined } : {}) : deletionOf(ref),
    );
  }
  const recent = (list, n) => list.length - 1 - (n % Math.min(list.length, 4));
  const actions = {
    push: (n) => move(REFS[n % 2], forge.push(REFS[n % 2])),
    report(n) {
      actions.push(n);
      actions.hook(0);
    },
    reset: (n) => move(REFS[n % 2], moves.get(REFS[n % 2]).at(-2 - (n % 3))),
    remove: (n) => move(REFS[n % 2], undefined),
    hook(n) {
      const index = recent(hooks, n);
      // Some forges give a repeat a new id.
      if (hooks[index]) underWay.push(daemon.deliver(hooks[index], `${index}-${n % 3}`).catch(() => {}));
    },
    poll: () => void underWay.push(daemon.poll().catch(() => {})),
    answer: (n) => questions.splice(recent(questions, n), 1)[0]?.answer(),
    fail: (n) => questions.splice(n % questions.length, 1)[0]?.fail(new Error('down')),
    wait: () => sleep(21),
    async crash() {
      await daemon.store.close();
      daemon = await daemon.restart();
    },
  };
  for (const [name, n] of steps) {
    await actions[name](n);
    if (n % 4 > 0) await sleep(1);
  }

  forge.meanwhile = () => {};
  for (const { answer } of questions) answer();
  await Promise.all(underWay);
  await daemon.poll();
  const jobs = await daemon.jobs();
  await daemon.close();
  for (const [ref, history] of moves) {
    const built = jobs.filter((job) => job.ref === ref).map(({ commit }) => commit);
    const unmatched = history.reduce((rest, commit) => (rest[0] === commit ? rest.slice(1) : rest), built);
    expect(unmatched).toEqual([]);
    if (forge.refs.has(ref)) expect(built.at(-1)).toBe(forge.refs.get(ref));
  }
}

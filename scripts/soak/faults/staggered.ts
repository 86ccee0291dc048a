/**
 * Runs the cases side by side, but begins each only when the one before has `struck`. Set up all at once,
 * they would starve the proxies in this process, and meet faults that nobody chose.
 */
export async function staggered<Case>(
  cases: Case[],
  run: (each: Case, struck: () => void) => Promise<void>,
): Promise<void> {
  const runs: Promise<void>[] = [];
  for (const each of cases) {
    await new Promise<void>((struck, fail) => {
      const running = run(each, struck);
      running.then(struck, fail);
      runs.push(running);
    });
  }
  await Promise.all(runs);
}

/** For work that is started ahead: its failure counts only if someone waits for it. */
export function ahead<Result>(work: Promise<Result>): Promise<Result> {
  work.catch(() => {});
  return work;
}

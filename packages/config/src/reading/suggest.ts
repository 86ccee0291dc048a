const FARTHEST = 2;

/** The word that is at most two edits away, letter case aside. */
export function nearest(word: string, candidates: string[]): string | undefined {
  const distances = candidates.map((candidate) => distance(word.toLowerCase(), candidate.toLowerCase()));
  const least = Math.min(...distances);
  return least <= FARTHEST ? candidates[distances.indexOf(least)] : undefined;
}

export function didYouMean(word: string, candidates: string[]): string {
  const match = nearest(word, candidates);
  return match === undefined ? '' : `; did you mean "${match}"?`;
}

function distance(from: string, to: string): number {
  if (Math.abs(from.length - to.length) > FARTHEST) return Infinity;
  let row = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    const above = row;
    let left = line;
    row = above.map((cost, column) => {
      const replaced = (above[column - 1] ?? Infinity) + (from[line] === to[column - 1] ? 0 : 1);
      left = Math.min(cost + 1, left + 1, replaced);
      return left;
    });
  }
  return row[to.length] as number;
}

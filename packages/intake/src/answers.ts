import type { Answer } from './contract.ts';

/** The sender should try these again, and catch-up does. */
const REFUSALS: Answer[] = ['closed', 'unverified', 'busy'];
const BY_WEIGHT: Answer[] = [...REFUSALS, 'accepted', 'dropped', 'duplicate', 'stale', 'forbidden'];

export function isRefusal(answer: Answer): boolean {
  return REFUSALS.includes(answer);
}

/** One answer for several refs. A refusal wins: when the sender repeats it all, the rest are duplicates. */
export function combine(answers: Answer[]): Answer {
  return BY_WEIGHT.find((answer) => answers.includes(answer)) ?? 'ignored';
}

import { UserError } from '@dymploy/core';
import type { FlagInput } from '@oclif/core/interfaces';

const TRUE = /^(true|t|1)$/i;
const FALSE = /^(false|f|0)$/i;

/**
 * Rewrites what scripts use and oclif refuses: a switch with a value (`--deploy=false`), and a repeated flag,
 * of which the last counts.
 */
export function plainWords(words: string[], flags: FlagInput): string[] {
  let kept: { name?: string; words: string[] }[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    const [, spelling, value] = /^(--[^=]+|-[^-=])(?:=(.*))?$/s.exec(word) ?? [];
    const [name, flag] =
      Object.entries(flags).find(
        ([name, { char }]) => spelling === `--${name}` || (char && spelling === `-${char}`),
      ) ?? [];
    if (!flag) {
      kept.push({ words: [word] });
      continue;
    }
    if (flag.type === 'boolean' || !flag.multiple) kept = kept.filter((earlier) => earlier.name !== name);
    if (flag.type !== 'boolean') {
      kept.push({ name, words: value === undefined ? words.slice(at, ++at + 1) : [`--${name}=${value}`] });
    } else if (TRUE.test(value ?? 'true')) kept.push({ name, words: [`--${name}`] });
    else if (!FALSE.test(value ?? '')) throw new UserError(`--${name} takes no value but true or false`);
  }
  return kept.flatMap((entry) => entry.words);
}

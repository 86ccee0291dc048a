import { UserError } from '@dymploy/core';
import type { Prompts } from '@dymploy/scaffold';
import { safeLine } from './safe-text.ts';
import { isTerminal } from './style.ts';

/** `undefined` where nobody could answer. */
export async function terminalPrompts(): Promise<Prompts | undefined> {
  if (!isTerminal || !process.stdin.isTTY) return undefined;
  // A terminal of unknown size says 0, and would get one letter a line.
  process.stdout.columns ||= 80;
  process.stdout.rows ||= 24;
  const { confirm, isCancel, log, password, select, text } = await import('@clack/prompts');

  async function answered<Value>(asking: Promise<Value>): Promise<Exclude<Value, symbol>> {
    const answer = await asking;
    if (isCancel(answer)) throw new UserError('cancelled, so nothing was written');
    return answer as Exclude<Value, symbol>;
  }

  return {
    ask({ message, choices, fallback, secret }, objection) {
      const validate = (value = '') => objection(value.trim() || fallback || '');
      if (choices) return answered(select({ message, options: choices.map((value) => ({ value })) }));
      if (secret) return answered(password({ message, validate }));
      return answered(text({ message, placeholder: fallback, defaultValue: fallback, validate }));
    },
    confirm(message, facts = []) {
      if (facts.length > 0) log.info(facts.map((line) => safeLine(line, false)).join('\n'));
      return answered(confirm({ message, initialValue: false }));
    },
  };
}

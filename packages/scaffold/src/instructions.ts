import { DEFAULT_CONFIG_PATH } from '@dymploy/config';
import { shellQuote } from '@dymploy/core';

export interface Instructions {
  /** What was made, a line each. */
  done: string[];
  /** What is left to the user: each step's sentence, then its commands or values. */
  next: [string, ...string[]][];
}

/** A dymploy command as this user would type it for this configuration. */
export function commandFor(configPath: string, words: string): string {
  const sudo = process.env.SUDO_USER ? 'sudo ' : '';
  const config = configPath === DEFAULT_CONFIG_PATH ? '' : ` --config ${shellWord(configPath)}`;
  return `${sudo}dymploy ${words}${config}`;
}

export function shellWord(text: string): string {
  return /^[\w./:=@+-]+$/.test(text) ? text : shellQuote(text);
}

import { styleText } from 'node:util';

export type Style = Parameters<typeof styleText>[0];

export const isTerminal = process.stdout.isTTY === true;
export const isCapable = process.env.TERM !== 'dumb';
/** Whether the colours in a build's output pass, to a pipe too. */
export const allowsColour = !process.env.NO_COLOR && (isCapable || !isTerminal);
/** Whether dymploy's own words are coloured. */
export const usesColour = allowsColour && isTerminal;

const STATE_STYLES: Record<string, Style> = {
  succeeded: 'green',
  live: 'green',
  running: 'cyan',
  failed: 'red',
  interrupted: 'red',
  unavailable: 'red',
  unverified: 'red',
  skipped: 'dim',
  not_applicable: 'dim',
  empty: 'dim',
};

export function paint(style: Style, text: string): string {
  return usesColour ? styleText(style, text, { validateStream: false }) : text;
}

/** Colours a text by the state of a job, step, target or daemon. */
export function paintState(state: string, text = state): string {
  return paint(STATE_STYLES[state] ?? 'yellow', text);
}

import { CONTROL_CHARACTER } from '@dymploy/core';

export { safeLine } from '@dymploy/core';

/** The same value to a parser, with the control characters that `JSON.stringify` leaves escaped too. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    new RegExp(CONTROL_CHARACTER, 'g'),
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

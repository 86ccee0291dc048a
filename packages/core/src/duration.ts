export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = { ns: 1e-6, us: 1e-3, µs: 1e-3, μs: 1e-3, ms: 1, s: SECOND, m: MINUTE, h: HOUR };
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;

/** Milliseconds in a text such as `90s`, `1h30m` or `1.5h`; `undefined` if it is no duration. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  let consumed = 0;
  for (const [part, amount, unit] of text.matchAll(PART)) {
    total += Number(amount) * UNITS[unit as keyof typeof UNITS];
    consumed += part.length;
  }
  return consumed > 0 && consumed === text.length && Number.isFinite(total) ? total : undefined;
}

/** `250ms`, `1.5s`, `2m0s`, `1h2m3s`. */
export function formatDuration(milliseconds: number): string {
  const rounded = Math.round(milliseconds);
  if (rounded > 0 && rounded < SECOND) return `${rounded}ms`;
  const tenths = Math.round(rounded / 100);
  if (tenths < 600) return `${tenths / 10}s`;
  const seconds = Math.round(rounded / SECOND);
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}h` : ''}${Math.floor(seconds / 60) % 60}m${seconds % 60}s`;
}

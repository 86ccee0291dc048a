type Unit = 'ms' | 'MB' | '/s' | '';

export interface Goal {
  text: string;
  isMet(ours: number, peer: number): boolean;
}

export interface Row {
  work: string;
  ours: number;
  /** Milliseconds by default. */
  unit?: Unit;
  peer?: [name: string, value: number];
  goal?: Goal;
  note?: string;
}

export const faster = (times: number): Goal => ({
  text: `${times}× faster`,
  isMet: (ours, peer) => ours * times <= peer,
});
export const atMostTimes = (times: number): Goal => ({
  text: `at most ${times}×`,
  isMet: (ours, peer) => ours <= peer * times,
});
export const atLeastTimes = (times: number): Goal => ({
  text: `at least ${times}×`,
  isMet: (ours, peer) => ours >= peer * times,
});
export const atMostMore = (extra: number): Goal => ({
  text: `at most ${extra} more`,
  isMet: (ours, peer) => ours <= peer + extra,
});
export const atMost = (limit: number): Goal => ({ text: `at most ${limit}`, isMet: (ours) => ours <= limit });

export function formatRow({ work, ours, unit = 'ms', peer, goal, note }: Row): string {
  const parts = [`${work}: ${figure(ours, unit)}`];
  if (peer) {
    const ratio = ours / peer[1];
    const gain = unit === 'ms' && ratio < 1 ? ` (${(1 / ratio).toFixed(2)}× faster)` : '';
    parts.push(`${peer[0]}: ${figure(peer[1], unit)}`, `ratio ${ratio.toFixed(2)}${gain}`);
  }
  if (goal) parts.push(`goal ${goal.text}: ${goal.isMet(ours, peer?.[1] ?? Number.NaN) ? 'met' : 'MISSED'}`);
  return `  ${parts.join(' | ')}${note ? `\n      ${note}` : ''}`;
}

function figure(value: number, unit: Unit): string {
  return `${value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`.trim();
}

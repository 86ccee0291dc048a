export const KIB = 1024;
export const MIB = 1024 * KIB;
export const GIB = 1024 * MIB;

const UNITS = { g: GIB, m: MIB, k: KIB };

/** Bytes in a memory limit such as `512m`; `undefined` if it is none. */
export function parseMemory(text: string): number | undefined {
  const match = /^([1-9]\d{0,8})([kmg])$/.exec(text);
  return match ? Number(match[1]) * UNITS[match[2] as keyof typeof UNITS] : undefined;
}

/** A memory limit as users write it. */
export function formatMemory(bytes: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => bytes % size === 0) ?? ['k', KIB];
  return `${Math.round(bytes / size)}${unit}`;
}

export function formatBytes(bytes: number): string {
  if (bytes >= GIB) return `${(bytes / GIB).toFixed(1)} GiB`;
  if (bytes >= MIB) return `${(bytes / MIB).toFixed(1)} MiB`;
  return bytes >= KIB ? `${(bytes / KIB).toFixed(1)} KiB` : `${bytes} B`;
}

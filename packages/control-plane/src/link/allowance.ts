import { KIB, SECOND } from '@dymploy/core';

const WINDOW = { milliseconds: 10 * SECOND, units: 2000 };

/** In units. A snapshot may cost a write to the disk. */
export const COST = { message: 1, snapshot: 50, bytesPerUnit: 8 * KIB };

/** Spends units, and says whether the other side is still within what it may send. */
export function createAllowance(): (units: number) => boolean {
  let [renewsAt, left] = [0, 0];
  return (units) => {
    const now = performance.now();
    if (now >= renewsAt) [renewsAt, left] = [now + WINDOW.milliseconds, WINDOW.units];
    left -= units;
    return left >= 0;
  };
}

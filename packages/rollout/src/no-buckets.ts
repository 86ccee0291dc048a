import type { Outcome } from '@dymploy/deploy';

function refuse(): never {
  throw new Error('deploying to a bucket is not supported yet');
}

export const deployToBucket: (...args: unknown[]) => Promise<Outcome> = refuse;
export const bucketKeys: (...args: unknown[]) => Promise<string[]> = refuse;
export const removeFromBucket: (...args: unknown[]) => Promise<void> = refuse;

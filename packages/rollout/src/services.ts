import type { DriftMonitor } from '@dymploy/secrets';
import type { RolloutOptions } from './contract.ts';
import type { Ledger } from './ledger.ts';

export interface Services extends RolloutOptions {
  ledger: Ledger;
  drift: DriftMonitor;
}

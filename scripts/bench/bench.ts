import type { Requirement } from '@dymploy/testkit/requirement';
import type { Row } from './report.ts';

export interface Benchmark {
  needs: Requirement[];
  /** Rejects if dymploy or a peer did not do the work. */
  run(bench: Bench): Promise<void>;
}

export interface Bench {
  rounds: number;
  /** Where daemons write their CPU profiles. */
  profile?: string;
  report(row: Row): void;
  /** Stops the service when the benchmark ends. */
  keep<Service extends { stop(): unknown }>(starting: Service | Promise<Service>): Promise<Service>;
}

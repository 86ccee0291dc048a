import type { Benchmark } from '../bench.ts';
import { act } from './act.ts';
import { backlog, catchUp } from './backlog.ts';
import { bucket, largeBucket } from './bucket.ts';
import { commands } from './commands.ts';
import { dockerfile } from './dockerfile.ts';
import { history, logPages } from './history.ts';
import { idle } from './idle.ts';
import { kubernetes } from './kubernetes.ts';
import { largeRepository } from './large-repository.ts';
import { logFlood } from './log-flood.ts';
import { pack } from './pack.ts';
import { pushToLive } from './push-to-live.ts';
import { firewall, hundredSteps, steps } from './steps.ts';
import { targets } from './targets.ts';
import { largeArtifact, upload } from './upload.ts';
import { webhooks } from './webhooks.ts';

export const BENCHMARKS: Record<string, Benchmark> = {
  'push-to-live': pushToLive,
  steps,
  firewall,
  act,
  dockerfile,
  pack,
  upload,
  bucket,
  webhooks,
  'log-flood': logFlood,
  commands,
  idle,
  'large-artifact': largeArtifact,
  history,
  'log-pages': logPages,
  'hundred-steps': hundredSteps,
  'large-repository': largeRepository,
  'large-bucket': largeBucket,
  targets,
  backlog,
  'catch-up': catchUp,
  kubernetes,
};

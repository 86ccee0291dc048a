import { isFinished, messageOf, runName } from '@dymploy/core';
import type { QueueEvent, QueueOptions } from './contract.ts';
import type { StoredJob } from './job-table.ts';
import { createJobLog, type JobLog } from './log/job-log.ts';
import { lastLineOf, oneLine, outcomeOf } from './log/last-line.ts';
import { logPaths } from './log/read.ts';
import { WaitingLine } from './waiting-line.ts';

export interface ActiveJob<Input> extends StoredJob<Input> {
  /** From the moment that it runs. */
  run?: { log: JobLog; controller: AbortController };
}

/** The waiting and running jobs in memory. Follows the database, and tells the listeners of each change. */
export class ActiveJobs<Input> {
  /** Oldest first. */
  readonly byId = new Map<string, ActiveJob<Input>>();
  readonly line = new WaitingLine();
  readonly counts = { queued: 0, running: 0 };
  readonly #listeners = new Set<{ listener(event: QueueEvent): void }>();
  readonly #options: QueueOptions<Input>;

  constructor(options: QueueOptions<Input>) {
    this.#options = options;
  }

  /** Takes in a job as it has just been stored. Calls must come in the order of the writes. */
  apply(stored: StoredJob<Input>): void {
    const { job } = stored;
    const active = this.byId.get(job.id);
    if (!active) {
      this.#add(stored);
      return;
    }
    const before = active.job;
    // Step timings reach the database late, so those in memory are the newer.
    active.job = before.steps ? { ...job, steps: before.steps } : job;
    if (before.state === 'queued') {
      this.line.remove(active.ticket);
      this.counts.queued--;
    }
    if (isFinished(job)) this.#finish(active);
    else if (before.state === 'queued') this.#start(active);
    else if (job.stop_requested_at && !before.stop_requested_at) this.signalStop(active, job.stop_reason);
  }

  signalStop({ job, run }: ActiveJob<Input>, reason: string | undefined): void {
    if (!run || run.controller.signal.aborted) return;
    say(run.log, `stop requested: ${reason}`);
    this.emit({ type: 'stopping', job });
    run.controller.abort(new Error(reason));
  }

  subscribe(listener: (event: QueueEvent) => void): () => void {
    const subscription = { listener };
    this.#listeners.add(subscription);
    return () => void this.#listeners.delete(subscription);
  }

  emit(event: QueueEvent): void {
    for (const { listener } of this.#listeners) listener(event);
  }

  #add(stored: StoredJob<Input>): void {
    this.byId.set(stored.job.id, stored);
    this.line.add(stored.ticket);
    this.counts.queued++;
    this.emit({ type: 'queued', job: stored.job });
  }

  #start(active: ActiveJob<Input>): void {
    active.run = { log: this.#openLog(active), controller: new AbortController() };
    this.counts.running++;
    this.emit({ type: 'started', job: active.job });
    say(active.run.log, 'job started');
  }

  #finish(active: ActiveJob<Input>): void {
    if (active.run) this.counts.running--;
    this.byId.delete(active.job.id);
    const log = active.run?.log ?? this.#openLog(active);
    const { job } = active;
    say(log, lastLineOf(job));
    log.close();
    this.#options.logger.info({ run: runName(job), job: job.id, outcome: outcomeOf(job) }, 'job finished');
    this.emit({ type: 'finished', job });
  }

  #openLog(active: ActiveJob<Input>): JobLog {
    const { logsDir, settings, logger } = this.#options;
    const { id } = active.job;
    return createJobLog({
      paths: logPaths(logsDir, id),
      cap: active.job.state === 'running' ? settings.log_max_bytes : 0,
      onEntries: (entries) => this.emit({ type: 'output', job: active.job, entries }),
      onError: (error) => logger.error({ job: id, error: messageOf(error) }, "could not write a job's log"),
    });
  }
}

function say(log: JobLog, text: string): void {
  log.add('system', [oneLine(text)]);
  log.flush();
}

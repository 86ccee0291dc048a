export interface Receiver<Event> {
  /** Its backlog is kept under this name. */
  name: string;
  wants(event: Event): boolean;
  /**
   * Resolving acknowledges the event. After a rejection it is offered again, no sooner than the error's
   * `retryAfter` milliseconds; an error with `permanent: true` drops it.
   */
  deliver(event: Event, signal: AbortSignal): Promise<void>;
}

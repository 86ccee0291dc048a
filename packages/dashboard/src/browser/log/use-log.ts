import { useEffect, useState } from 'preact/hooks';
import { followLog } from './follow.ts';
import { createLogStore, type LogStore } from './store.ts';

const REDRAW_PAUSE = 60;

/** The log of a job. The caller is drawn again as it grows, however fast, only a few times a second. */
export function useLog(id: string): { store: LogStore; complete: boolean } {
  const [log, setLog] = useState(() => ({ store: createLogStore(), complete: false }));
  useEffect(() => {
    const { store } = log;
    const left = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    function redraw(complete: boolean): void {
      clearTimeout(timer);
      timer = undefined;
      setLog({ store, complete });
    }
    void followLog(
      id,
      (entries) => {
        store.add(entries);
        timer ??= setTimeout(() => redraw(false), REDRAW_PAUSE);
      },
      left.signal,
    ).then(() => redraw(true));
    return () => left.abort();
  }, []);
  return log;
}

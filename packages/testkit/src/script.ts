import { messageOf } from '@dymploy/core';
import makeScratch from './scratch-setup.ts';

export type Defer = (cleanUp: () => unknown) => void;

/** The frame of the demo, the benchmark and the soak run: what they start is removed, also on Ctrl-C or a failure. */
export async function runScript(main: (defer: Defer) => Promise<void>): Promise<never> {
  const cleanUps: (() => unknown)[] = [makeScratch()];
  const interrupted = new Promise<never>((_, reject) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => reject(new Error('interrupted')));
  });
  const fail = (error: unknown) => {
    console.error(`Error: ${messageOf(error)}`);
    process.exitCode = 1;
  };
  await Promise.race([main((cleanUp) => cleanUps.push(cleanUp)), interrupted]).catch(fail);
  for (const cleanUp of cleanUps.reverse()) await Promise.resolve().then(cleanUp).catch(fail);
  process.exit();
}

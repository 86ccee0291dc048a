import type { Duplex } from 'node:stream';
import type { Job } from './job.ts';

export interface Exec {
  stream: Duplex;
  /** `null` while it runs. */
  exitCode(): Promise<number | null>;
  resize(size: { h: number; w: number }): Promise<unknown>;
}

/** Starts a script in a running container. Output is framed, unless it has a terminal. */
export async function execScript(
  { engine, signal }: Job,
  id: string,
  { script, input = false, terminal }: { script: string; input?: boolean; terminal?: string },
): Promise<Exec> {
  const Tty = terminal !== undefined;
  const options = {
    Cmd: ['sh', '-ec', script],
    Env: Tty ? [`TERM=${terminal}`] : [],
    AttachStdin: input,
    AttachStdout: true,
    AttachStderr: true,
    Tty,
  };
  const exec = await engine.call((docker) => docker.getContainer(id).exec(options), signal);
  return {
    stream: await engine.upgrade({ path: `/exec/${exec.id}/start`, body: { Tty } }, signal),
    exitCode: async () => (await engine.call(() => exec.inspect(), signal)).ExitCode,
    resize: (size) => engine.call(() => exec.resize(size), signal),
  };
}

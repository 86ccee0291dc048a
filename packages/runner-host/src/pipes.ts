import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { promisify } from 'node:util';

export interface Pipe {
  reader: Socket;
  /** A file descriptor, which the caller closes. */
  writer: number;
}

/**
 * Real pipes for a step's output. Node would give it sockets, which Linux cannot open as `/dev/stderr`.
 * Other systems can, and get none.
 */
export async function openPipes(paths: string[]): Promise<Pipe[]> {
  if (process.platform !== 'linux') return [];
  await promisify(execFile)('mkfifo', paths);
  return paths.map((path) => {
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { reader: new Socket({ fd, writable: false }), writer: openSync(path, 'w') };
  });
}

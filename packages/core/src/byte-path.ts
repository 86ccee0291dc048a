/** A path with one character for each of its bytes, so that any name survives and sorts bytewise. */
export type BytePath = string;

const NOT_ASCII = /[\u0080-\uffff]/;

export function toBytePath(text: string): BytePath {
  return Buffer.from(text).toString('latin1');
}

/** The form that `node:fs` takes. */
export function onDisk(path: BytePath): string | Buffer {
  return NOT_ASCII.test(path) ? Buffer.from(path, 'latin1') : path;
}

export function toText(path: BytePath): string {
  return onDisk(path).toString();
}

export function quotePath(path: BytePath): string {
  return JSON.stringify(toText(path));
}

import { readInteger, readObject, readText } from '../fields.ts';

export type Command = ReturnType<typeof readCommand>;

export type Answer = { id: string; data?: unknown } | { id: string; error: string };

/** An answer that Dymmer tells apart. Every other failure reaches it as `unavailable`, with no text. */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(code: 'pending_acceptance' | 'not_found' | 'stream_limit' | 'busy') {
    super(code);
  }
}

export function readCommand(payload: unknown) {
  const fields = readObject(payload, 'a command');
  const text = (key: string) => readText(fields[key], `a command's ${key}`);
  const integer = (key: string) => readInteger(fields[key], `a command's ${key}`);
  const id = text('id');
  if (!hasBytes(id, 1, 128)) throw new Error("a command's id is not 1 to 128 bytes long");
  return {
    id,
    action: text('action'),
    app: text('app'),
    revision: text('revision'),
    job: text('job'),
    ref: text('ref'),
    request_id: text('request_id'),
    before: text('before'),
    after: integer('after'),
    limit: integer('limit'),
  };
}

export function hasBytes(text: string, least: number, most: number): boolean {
  const bytes = Buffer.byteLength(text);
  return bytes >= least && bytes <= most;
}

import { StringDecoder } from 'node:string_decoder';
import type { Mask } from './mask.ts';

export const MAX_LINE_BYTES = 16 * 1024;

/** Takes a process's bytes in chunks of any size. Bad UTF-8 is replaced. */
export interface Output {
  write(chunk: Uint8Array): void;
  /** Flushes an unfinished last line. */
  end(): void;
}

export function createOutput(mask: Mask, prefix: string, emit: (lines: string[]) => void): Output {
  const decoder = new StringDecoder('utf8');
  const room = MAX_LINE_BYTES - Buffer.byteLength(prefix);
  let pending = '';

  function flush(length: number, separator: number): void {
    const lines: string[] = [];
    for (const raw of mask.apply(pending.slice(0, length)).split('\n')) {
      const line = raw.endsWith('\r') ? raw.slice(0, -1) : raw;
      // A UTF-16 unit is at most three bytes, so most lines need no measuring.
      if (line.length * 3 <= room) lines.push(prefix + line);
      else for (const piece of splitByBytes(line, room)) lines.push(prefix + piece);
    }
    pending = pending.slice(length + separator);
    emit(lines);
  }

  return {
    write(chunk) {
      const text = decoder.write(chunk);
      const lastBreak = text.lastIndexOf('\n');
      pending += text;
      if (lastBreak >= 0) flush(pending.length - text.length + lastBreak, 1);
      if (pending.length <= room) return;
      const settled = mask.settledLength(pending);
      const splitsPair = (pending.codePointAt(settled - 1) ?? 0) > 0xffff;
      if (settled > room) flush(splitsPair ? settled - 1 : settled, 0);
    },
    end() {
      pending += decoder.end();
      if (pending) flush(pending.length, 0);
    },
  };
}

function* splitByBytes(line: string, limit: number): Generator<string> {
  const bytes = Buffer.from(line);
  for (let start = 0; start < bytes.length; ) {
    let end = Math.min(start + limit, bytes.length);
    while (((bytes[end] ?? 0) & 0xc0) === 0x80) end--;
    yield bytes.toString('utf8', start, end);
    start = end;
  }
}

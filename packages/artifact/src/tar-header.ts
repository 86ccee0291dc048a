// Written here because tar libraries take names as text, and so change those that are not UTF-8.
import type { BytePath } from '@dymploy/core';

export interface TarEntry {
  name: BytePath;
  type: 'file' | 'directory' | 'link';
  mode: number;
  size: number;
  /** Where a link points; empty for the other types. */
  target: BytePath;
}

export const RECORD = 512;
const NAME_FIELD = 100;
const MAX_NUMBER = 0o77777777777;
const TYPE_FLAGS = { file: '0', link: '2', directory: '5' };

/** A ustar header, after a PAX one if the name or the link's target does not fit. */
export function tarHeader(entry: TarEntry, mtime: number): Buffer {
  const name = entry.type === 'directory' ? `${entry.name}/` : entry.name;
  const header = ustar({ ...entry, name }, TYPE_FLAGS[entry.type], mtime);
  const extended = paxRecord('path', name) + paxRecord('linkpath', entry.target);
  if (!extended) return header;
  const size = extended.length;
  return Buffer.concat([
    ustar({ name: 'PaxHeader', mode: 0o644, size, target: '' }, 'x', mtime),
    Buffer.from(extended + '\0'.repeat(paddingAfter(size)), 'latin1'),
    header,
  ]);
}

export function paddingAfter(size: number): number {
  return (RECORD - (size % RECORD)) % RECORD;
}

const BLANK = Buffer.alloc(RECORD);
BLANK.write('0000000\x000000000', 108);
BLANK.write(' '.repeat(8), 148);
BLANK.write('ustar\x0000', 257);

function ustar({ name, mode, size, target }: Omit<TarEntry, 'type'>, flag: string, mtime: number): Buffer {
  const header = Buffer.from(BLANK);
  header.write(name, 0, NAME_FIELD, 'latin1');
  writeOctal(header, mode, 100, 7);
  writeOctal(header, size, 124, 11);
  writeOctal(header, Math.min(Math.max(Math.floor(mtime), 0), MAX_NUMBER), 136, 11);
  header[156] = flag.charCodeAt(0);
  if (target) header.write(target, 157, NAME_FIELD, 'latin1');
  let checksum = 0;
  for (let at = 0; at < RECORD; at++) checksum += header[at] as number;
  writeOctal(header, checksum, 148, 6);
  return header;
}

function writeOctal(header: Buffer, value: number, offset: number, digits: number): void {
  header[offset + digits] = 0;
  for (let at = offset + digits - 1, rest = value; at >= offset; at--, rest = Math.floor(rest / 8)) {
    header[at] = 0x30 + (rest % 8);
  }
}

/** A record starts with its own length, the digits of that length included. */
function paxRecord(key: string, value: BytePath): string {
  if (value.length <= NAME_FIELD) return '';
  const rest = ` ${key}=${value}\n`;
  const digits = String(rest.length + String(rest.length).length).length;
  return `${rest.length + digits}${rest}`;
}

import { posix } from 'node:path';
import { checked, type Place, record, reportRepeats, text } from '@dymploy/config';

export const NO_PARENT_SEGMENT = String.raw`(?!(.*/)?\.\.(/|$))`;

/** `empty` allows `""`, and says whether it is a value of its own or the same as none. */
export function relativePath(description?: string, { empty }: { empty?: 'kept' | 'unset' } = {}) {
  return text(
    'a relative path that stays inside its folder: no .. part, no backslash, and no / or - in front',
    {
      title: 'path',
      pattern: String.raw`^(?![/-])${NO_PARENT_SEGMENT}[^\\\n]${empty ? '*' : '+'}$`,
      maxLength: 300,
      reading: empty === 'kept' ? { isUnset: () => false } : {},
      description,
    },
  );
}

/** `./a//b/` and `a/b` name the same thing. */
export function cleanPath(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

export function script(description: string) {
  return text('a shell script that is not blank', {
    title: 'script',
    pattern: String.raw`\S`,
    maxLength: 8192,
    description,
  });
}

export function label(description: string) {
  return text('a label of letters (A to Z), digits, spaces and . _ : / -, starting with a letter or digit', {
    title: 'label',
    pattern: String.raw`^[A-Za-z0-9][\w .:/-]*$`,
    maxLength: 64,
    description,
  });
}

export function image(description: string) {
  const name = String.raw`[a-z0-9][a-z0-9._/-]{0,200}(:\d{1,5}/[a-z0-9._/-]{1,200})?`;
  return text(
    'an image such as node:22 or registry.example.com:5000/team/app:1.2, with its name in lowercase',
    {
      title: 'image',
      pattern: String.raw`^${name}(:[\w.-]{1,128})?(@sha256:[0-9a-f]{64})?$`,
      description,
    },
  );
}

export const variableName = checked(
  text('a variable name of letters, digits and _, not starting with a digit', {
    pattern: String.raw`^[A-Za-z_]\w*$`,
    maxLength: 100,
  }),
  (name, place) => {
    if (/^dymploy_/i.test(name)) place.reject('names that start with DYMPLOY_ are reserved: choose another');
  },
);

export function env(description: string) {
  return record(variableName, text('text', { maxLength: 4096 }), {
    title: 'env',
    maxProperties: 100,
    description,
  });
}

export function reportRepeatedNames(entries: { name?: string }[], place: Place, what: string): void {
  reportRepeats(
    entries.map(({ name }, index) => [name, place.at(index, 'name')]),
    `give each ${what} its own name`,
  );
}

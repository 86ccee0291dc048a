import { UserError } from '@dymploy/core';
import type { Source } from './source.ts';

export const OFFICIAL_SYNTAX = /^(docker\.io\/)?docker\/dockerfile(-upstream)?(:[\w.-]+)?(@sha256:\w+)?$/;
const DIRECTIVE = /(?<=^|\n)[^\S\n]*(?:#|\/\/)[^\S\n]*syntax[^\S\n]*=[^\S\n]*(\S+)/gi;

/** A front end is a program that tells BuildKit what to run, and could have it run unseen by the limits. */
export function refuseOtherFrontEnd({ text, args }: Pick<Source, 'text' | 'args'>): void {
  const opening = text.slice(0, /(?<=^|\n)[ \t]*[a-z]/i.exec(text)?.index);
  const named = [...opening.matchAll(DIRECTIVE)].map(([, image]) => image);
  // A file of JSON can name one too.
  if (text.trimStart().startsWith('{')) named.push('of a JSON file');
  const other = [...named, args.BUILDKIT_SYNTAX].find((image) => image && !OFFICIAL_SYNTAX.test(image));
  if (other) {
    throw new UserError(
      `the syntax ${other.slice(0, 100)} could get around the build's limits: name docker/dockerfile, or none`,
    );
  }
}

import { UserError } from './errors.ts';

export type Matcher = (text: string) => boolean;

/** Accepts one item, or with `'any'` a run of items. */
type Token = Matcher | 'any';

/**
 * A whole-text, case-sensitive pattern: `*`, `?`, `[a-c]`, `[^a-c]` and backslash escapes. Nothing but `/`
 * matches a `/`. Throws on bad syntax. Patterns come from repositories, so no regular expression is built
 * from them: matching takes at most pattern length times text length.
 */
export function compileGlob(pattern: string): Matcher {
  const segments = parseSegments(pattern).map(segmentMatcher);
  return (text) => matches(segments, text.split('/'));
}

/** As `compileGlob`, and a lone `*` matches every name, slashes included. */
export function compileNameGlob(pattern: string): Matcher {
  return pattern === '*' ? () => true : compileGlob(pattern);
}

/** As `compileGlob`, and a `**` segment matches any number of folders. */
export function compilePathGlob(pattern: string): Matcher {
  const segments = parseSegments(pattern).map((tokens) =>
    tokens.length === 2 && tokens.every((token) => token === 'any') ? 'any' : segmentMatcher(tokens),
  );
  return (text) => matches(segments, text.split('/'));
}

export function isGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

function segmentMatcher(tokens: Token[]): Matcher {
  return (segment) => matches(tokens, [...segment]);
}

function matches(tokens: Token[], items: string[]): boolean {
  let next = 0;
  let lastRun = -1;
  let runEnd = 0;
  for (let at = 0; at < items.length; ) {
    const token = tokens[next];
    if (token === 'any') {
      lastRun = next++;
      runEnd = at;
    } else if (token?.(items[at] as string)) {
      next++;
      at++;
    } else if (lastRun >= 0) {
      next = lastRun + 1;
      at = ++runEnd;
    } else {
      return false;
    }
  }
  return tokens.slice(next).every((token) => token === 'any');
}

function parseSegments(pattern: string): Token[][] {
  const rest = [...pattern].reverse();
  const fail = (why: string): never => {
    throw new UserError(`${JSON.stringify(pattern)} is not a valid pattern: ${why}`);
  };
  const literal = (character: string): string =>
    character === '\\' ? (rest.pop() ?? fail('it ends in a backslash')) : character;
  const rangeEnd = (): number => {
    const character = rest.pop() ?? fail('a [ is never closed');
    if (character === ']' || character === '-') fail(`write \\${character} for a ${character} inside [ ]`);
    return literal(character).codePointAt(0) as number;
  };
  const skip = (character: string): boolean => rest.at(-1) === character && rest.pop() !== undefined;
  const characterClass = (): Matcher => {
    const negated = skip('^');
    const ranges: [number, number][] = [];
    do {
      const low = rangeEnd();
      ranges.push([low, skip('-') ? rangeEnd() : low]);
    } while (!skip(']'));
    return (item) => {
      const code = item.codePointAt(0) as number;
      return ranges.some(([low, high]) => low <= code && code <= high) !== negated;
    };
  };

  let segment: Token[] = [];
  const segments = [segment];
  for (let character = rest.pop(); character !== undefined; character = rest.pop()) {
    if (character === '*') segment.push('any');
    else if (character === '?') segment.push(() => true);
    else if (character === '[') segment.push(characterClass());
    else {
      const wanted = literal(character);
      if (wanted === '/') {
        segment = [];
        segments.push(segment);
      } else segment.push((item) => item === wanted);
    }
  }
  return segments;
}

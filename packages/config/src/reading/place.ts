import { type Position, type Problem, quoted } from './problems.ts';
import { childOf, isBlank, type Tree } from './tree.ts';

type Key = string | number;

interface Findings {
  problems: Problem[];
  /** Paths whose value is only a stand-in. What else is found at or below one would be an echo. */
  rejected: Set<string>;
}

/** One spot in a document, written or not, at which problems can be reported. */
export class Place {
  readonly tree: Tree | undefined;
  readonly path: string;
  readonly #findings: Findings;
  readonly #parent: Place | undefined;

  private constructor(tree: Tree | undefined, path: string, findings: Findings, parent?: Place) {
    this.tree = tree;
    this.path = path;
    this.#findings = findings;
    this.#parent = parent;
  }

  static root(tree: Tree | undefined, problems: Problem[], path = ''): Place {
    return new Place(tree, path, { problems, rejected: new Set() });
  }

  at(...[key, ...rest]: Key[]): Place {
    if (key === undefined) return this;
    return new Place(childOf(this.tree, key), this.#pathTo(key), this.#findings, this).at(...rest);
  }

  /** The same spot, as if it held another value. */
  holding(tree: Tree): Place {
    return new Place(tree, this.path, this.#findings, this.#parent);
  }

  /** Whether the key is written here with a value, valid or not. */
  has(key: Key): boolean {
    return !isBlank(childOf(this.tree, key));
  }

  get rejected(): boolean {
    return this.#findings.rejected.has(this.path) || (this.#parent?.rejected ?? false);
  }

  report(message: string, position = this.#position()): void {
    if (!this.rejected) this.#findings.problems.push({ ...position, path: this.path, message });
  }

  /** Reports a value that cannot be used, and silences what would follow from it. */
  reject(message: string, position?: Position): void {
    this.report(message, position);
    this.silence();
  }

  /** As `reject`, pointing at the key instead of its value. */
  rejectKey(message: string): void {
    this.reject(message, this.tree?.keyAt);
  }

  silence(): void {
    this.#findings.rejected.add(this.path);
  }

  #position(): Position | undefined {
    const { kind, at, keyAt } = this.tree ?? {};
    const own = kind === 'scalar' ? at : (keyAt ?? at);
    return own ?? (this.#parent ? this.#parent.#position() : undefined);
  }

  #pathTo(key: Key): string {
    if (typeof key === 'number') return `${this.path}[${key}]`;
    const name = /^[\w-]{1,100}$/.test(key) ? key : quoted(key);
    return this.path ? `${this.path}.${name}` : name;
  }
}

/** Reports each value that an earlier place already holds. */
export function reportRepeats(uses: [value: string | undefined, place: Place][], advice: string): void {
  const first = new Map<string, Place>();
  for (const [value, place] of uses) {
    if (value === undefined || place.rejected) continue;
    const earlier = first.get(value);
    if (earlier) place.report(`${quoted(value)} is already used by ${earlier.path}: ${advice}`);
    else first.set(value, place);
  }
}

/** Reports each of `keys` that is written without any of `needed`. */
export function reportWithout(place: Place, keys: string[], ...needed: string[]): void {
  if (needed.some((key) => place.has(key) || place.at(key).rejected)) return;
  for (const key of keys)
    if (place.has(key)) place.at(key).rejectKey(`needs ${needed.join(' or ')} beside it`);
}

export function reportUnlessOneOf(place: Place, first: string, second: string): void {
  if (place.has(first) && place.has(second)) {
    place.at(second).rejectKey(`cannot be used with ${first}: keep one of the two`);
  } else if (![first, second].some((key) => place.has(key) || place.at(key).rejected)) {
    place.report(`needs either ${first} or ${second}`);
  }
}

import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import type { Project } from './project.ts';

/** Where a build leaves what is to be packed, under a name that no project uses. */
export const OUT = 'dymploy-out';

export interface Step {
  name: string;
  /** One line each. */
  run: string[];
  note?: string;
}

export interface Recipe {
  /** Such as `Node, with pnpm`. */
  title: string;
  image: string;
  env?: Record<string, [value: string, note: string]>;
  /** By name, folders directly in HOME: the engine would make any folder above a deeper one as root. */
  caches?: Record<string, string>;
  /** Set where a cache is of no use to another image. */
  cacheKey?: string;
  /** Lines of `build.services`. */
  services?: string[];
  steps: Step[];
  /** Absent for a library. */
  artifact?: { note: string; paths: string[]; exclude?: string[] };
  /** Its files are served as they are, so there is no service to restart. */
  isSite?: boolean;
  /** Run on the target in each new release. */
  prepare?: string[];
}

export interface Kind {
  /** What it is known by, for an error message. */
  marker: string;
  matches(project: Project): boolean;
  recipe(project: Project): Recipe;
}

export const step = (name: string, ...run: string[]): Step => ({ name, run });

/** The first of the `usual` release lines that the range allows, else the line of its lowest version. */
export function releaseLine(range: string | undefined, usual: [string, ...string[]]): string {
  if (!range || range.length > 200 || !validRange(range)) return usual[0];
  const lowest = minVersion(range)?.version.split('.');
  const fitting = usual.find((line) => intersects(range, `${line}.x`));
  return fitting ?? lowest?.slice(0, usual[0].split('.').length).join('.') ?? usual[0];
}

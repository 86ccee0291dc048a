import { type Instruction, NeedsBuildKit } from './instructions.ts';

/** An earlier stage, or the name of an image. */
export type Origin = Stage | string;

export interface Stage {
  index: number;
  name?: string;
  from: Instruction;
  base: Origin;
  body: (Instruction & { origin?: Origin })[];
}

export interface Plan {
  /** The `ARG`s before the first stage. */
  globals: Instruction[];
  /** Only those that the last one needs: the classic builder would run the others too, and BuildKit does not. */
  stages: Stage[];
}

const IMAGE_NAME = /^\w[\w.:/@-]{0,400}$/;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::-([\w.:/@-]*))?\})/g;
/** What stands for a value that only a full shell would work out. No image has such a name. */
const UNKNOWN = '?';

export function planStages(instructions: Instruction[], args: Record<string, string>): Plan {
  const globals: Instruction[] = [];
  const values = new Map<string, string>();
  const stages: Stage[] = [];
  const named = new Map<string, Stage>();

  function originOf(name: string, { line }: Instruction): Origin {
    const origin =
      named.get(name.toLowerCase()) ??
      (/^\d+$/.test(name) ? stages[Number(name)] : IMAGE_NAME.test(name) && name);
    if (!origin) throw new NeedsBuildKit(`the image or stage in line ${line}`);
    return origin;
  }

  for (const instruction of instructions) {
    const { keyword, rest, flags, line } = instruction;
    const stage = stages.at(-1);
    if (keyword === 'FROM') {
      const [, image = '', name] = /^(\S+)(?:\s+as\s+(\S+))?$/i.exec(rest) ?? [];
      const base = originOf(expand(image, values), instruction);
      const next = { index: stages.length, name: name?.toLowerCase(), from: instruction, base, body: [] };
      stages.push(next);
      if (next.name) named.set(next.name, next);
    } else if (stage) {
      stage.body.push({ ...instruction, origin: flags.from && originOf(flags.from, instruction) });
    } else {
      const [, name, value = ''] =
        (keyword === 'ARG' && /^(\w+)(?:=(\S*|"[^"]*"|'[^']*'))?$/.exec(rest)) || [];
      if (!name) throw new NeedsBuildKit(`line ${line}`);
      values.set(name, Object.hasOwn(args, name) ? String(args[name]) : expand(value, values));
      globals.push(instruction);
    }
  }
  return { globals, stages: neededStages(stages) };
}

function originsOf({ base, body }: Stage): Origin[] {
  return [base, ...body.flatMap(({ origin }) => origin || [])];
}

function neededStages(stages: Stage[]): Stage[] {
  const names = new Set(stages.map(({ name }) => name));
  const needed = new Set(stages.slice(-1));
  for (const stage of needed) {
    for (const origin of originsOf(stage)) if (typeof origin !== 'string') needed.add(origin);
    const early = stage.body.find(
      ({ origin }) => typeof origin === 'string' && names.has(origin.toLowerCase()),
    );
    if (early) throw new NeedsBuildKit(`the copy from a later stage in line ${early.line}`);
  }
  return stages.filter((stage) => needed.has(stage));
}

function expand(word: string, values: Map<string, string>): string {
  const literal = /^'(.*)'$/.exec(word)?.[1];
  const value =
    literal ??
    word
      .replace(/^"(.*)"$/, '$1')
      .replace(
        VARIABLE,
        (_, bare, braced, fallback = '') => values.get(bare ?? braced)?.slice(0, 500) || fallback,
      );
  // Bounded, or each argument could double the one before.
  return value.length <= 400 ? value : UNKNOWN;
}

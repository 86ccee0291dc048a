import { UserError } from '@dymploy/core';
import type { Source } from '../dockerfile/source.ts';
import { ensureImage, inspectImage } from '../images.ts';
import type { ImageJob } from '../job.ts';
import { memoized } from '../memoized.ts';
import { type Instruction, NeedsBuildKit, readInstructions } from './instructions.ts';
import { LAYERS_LABEL } from './layers.ts';
import { type Origin, planStages } from './stages.ts';

/** The Dockerfile that the engine is given. */
export interface Recipe {
  /** `shown` is the line as the user wrote it; one that is added here has none. */
  lines: { text: string; shown?: string }[];
  /** The paths that it copies from the context. */
  wanted: string[];
}

/**
 * Writes the Dockerfile anew with each image as an id, so that the engine uses only images that this build may
 * have. Each stage starts with a label, by which its layers are found later; builds that differ in `namespace`
 * share none.
 */
export async function writeRecipe(job: ImageJob, source: Source, namespace: string): Promise<Recipe> {
  const { untrusted } = job.build;
  const own = Object.keys(source.args).find((name) => name.startsWith('BUILDKIT_'));
  if (own) throw new NeedsBuildKit(`the argument ${own}`);
  const { globals, stages } = planStages(readInstructions(source.text), source.args);
  const instructions = stages.flatMap(({ body }) => body);
  if (untrusted) instructions.forEach(refuseDownload);

  const imageId = memoized(async (name: string) => {
    const { id } = await ensureImage(job, name);
    const triggers = (await inspectImage(job.engine, id, job.signal))?.Config?.OnBuild;
    if (triggers?.length) throw new NeedsBuildKit(`the ONBUILD of ${name}`);
    return id;
  });
  const nameOf = async (origin: Origin) =>
    typeof origin !== 'string' ? `stage-${origin.index}` : origin === 'scratch' ? origin : imageId(origin);

  const lines: Recipe['lines'] = globals.map((instruction) => ({ text: format(instruction) }));
  for (const stage of stages) {
    lines.push(
      { text: `FROM ${await nameOf(stage.base)} AS ${await nameOf(stage)}`, shown: format(stage.from) },
      { text: `LABEL ${LAYERS_LABEL}=${job.settings.instance} ${LAYERS_LABEL}.scope=${namespace}` },
    );
    for (const { origin, ...instruction } of stage.body) {
      // A stranger's label could hide its layers from the clean-up.
      if (untrusted && instruction.keyword === 'LABEL') continue;
      const flags = { ...instruction.flags, from: origin && (await nameOf(origin)) };
      lines.push({ text: format({ ...instruction, flags }), shown: format(instruction) });
    }
  }
  return { lines, wanted: instructions.flatMap(copiedPaths) };
}

function format({ keyword, flags, rest }: Instruction): string {
  const options = Object.entries(flags).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  return [keyword, ...options, rest].join(' ');
}

/** The whole context where a variable or quoting hides the paths. */
function copiedPaths({ keyword, flags, rest }: Instruction): string[] {
  if ((keyword !== 'COPY' && keyword !== 'ADD') || flags.from) return [];
  const sources = sourcesOf(rest);
  return sources.some((path) => /[$"'\\]/.test(path)) ? ['.'] : sources;
}

function sourcesOf(rest: string): string[] {
  return rest.startsWith('[') ? [rest] : rest.split(/[ \t]+/).slice(0, -1);
}

/** The engine itself would fetch the address, with no limit, and from the machine's own network. */
function refuseDownload({ keyword, rest, line }: Instruction): void {
  if (keyword === 'ADD' && sourcesOf(rest).some((path) => /[:$\\]/.test(path))) {
    throw new UserError(
      `the ADD in line ${line} may name an address, which a fork's pull request cannot: use COPY, or download with RUN`,
    );
  }
}

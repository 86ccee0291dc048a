import { Place, type Problem, parseYaml, readValue, tooLarge } from '@dymploy/config';
import { KIB } from '@dymploy/core';
import { ManifestError } from './error.ts';
import { type Manifest, ManifestSchema } from './schema/manifest.ts';

export const MAX_MANIFEST_BYTES = 64 * KIB;

/** Checks all that the text alone can tell. */
export function parseManifest(text: string, fileName = 'dymploy.yaml'): Manifest {
  return parseAndCheck(text, fileName, () => {});
}

/** The problems that `check` reports are listed with the others. */
export function parseAndCheck(
  text: string,
  fileName: string,
  check: (manifest: Manifest, place: Place) => void,
): Manifest {
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_MANIFEST_BYTES) throw ManifestError.of(fileName, tooLarge(bytes, MAX_MANIFEST_BYTES));
  const problems: Problem[] = [];
  const { tree, wellFormed } = parseYaml(text, fileName, problems);
  if (!wellFormed) throw new ManifestError(fileName, problems);
  if (tree.kind === 'null')
    throw ManifestError.of(fileName, 'is empty: dymploy init writes one to start from');
  const place = Place.root(tree, problems);
  const manifest = readValue(ManifestSchema, place);
  check(manifest, place);
  if (problems.length > 0) throw new ManifestError(fileName, problems);
  return manifest;
}

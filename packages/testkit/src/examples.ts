import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nodeImage } from './docker-node.ts';
import { postgresImage } from './docker-postgres.ts';

export const examplePath = (path: string) =>
  fileURLToPath(new URL(`../../../examples/${path}`, import.meta.url));

/** Copies examples/node-postgres into a folder, with the names of images that are on no registry. */
export async function copyNodePostgres(folder: string): Promise<void> {
  const example = examplePath('node-postgres');
  const [node, postgres] = await Promise.all([nodeImage(example), postgresImage()]);
  cpSync(example, folder, { recursive: true });
  const manifest = join(folder, 'dymploy.yaml');
  const text = readFileSync(manifest, 'utf8');
  writeFileSync(manifest, text.replace(/node:\d+/, node).replace(/postgres:\d+/, postgres));
}

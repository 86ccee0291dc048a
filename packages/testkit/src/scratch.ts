import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A new empty folder. Under `npm test` it lies in the run's own folder, which is removed at the end. */
export function scratchFolder(label = 'test'): string {
  const parent = process.env.DYMPLOY_SCRATCH ?? tmpdir();
  return realpathSync(mkdtempSync(join(parent, `${label}-`)));
}

/** Writes files by relative path, making their folders, and returns the root. */
export function writeFiles(root: string, files: Record<string, string | Uint8Array>, mode = 0o644): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode });
  }
  return root;
}

/** A file that only its owner can read; returns its path. */
export function secretFile(content: string): string {
  return join(writeFiles(scratchFolder('secret'), { secret: content }, 0o600), 'secret');
}

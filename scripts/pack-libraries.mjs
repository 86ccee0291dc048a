// Builds every published library and packs it into the folder given, or into dist/.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pnpm, root, run } from './pnpm.mjs';

const destination = resolve(process.argv[2] ?? join(root, 'dist'));
const filters = ['packages', 'apps']
  .flatMap((parent) =>
    readdirSync(join(root, parent)).map((name) => join(root, parent, name, 'package.json')),
  )
  .map((path) => JSON.parse(readFileSync(path, 'utf8')))
  .filter((manifest) => !manifest.private)
  .map(({ name }) => `--filter=${name}`);

run(process.execPath, ['scripts/turbo.mjs', 'build', ...filters]);
pnpm(['pack', ...filters, '--pack-destination', destination]);

import { defineCommand } from '../command.ts';
import { print } from '../terminal/output.ts';
import { VERSION } from '../version.ts';

export default defineCommand({
  summary: 'Print the version',
  examples: ['dymploy version'],
  run: () => print(`dymploy ${VERSION}`),
});

import { manifestJsonSchema } from '@dymploy/manifest';
import { defineCommand } from '../command.ts';
import { printJson } from '../terminal/output.ts';

export default defineCommand({
  summary: 'Print the JSON Schema of dymploy.yaml',
  examples: ['dymploy schema > dymploy.schema.json'],
  run: () => printJson(manifestJsonSchema()),
});

import { messageOf } from '@dymploy/core';
import { COMMANDS } from './commands/index.ts';
import { dispatch } from './dispatch.ts';
import { warn } from './terminal/output.ts';

dispatch(process.argv.slice(2), COMMANDS).catch((error) => {
  warn(`Error: ${messageOf(error)}`);
  process.exitCode = 1;
});

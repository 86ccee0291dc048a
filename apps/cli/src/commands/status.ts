import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { connectionFlags, jsonFlag } from '../options.ts';
import { print, printJson } from '../terminal/output.ts';
import { statusLines } from '../views/status.ts';

export default defineCommand({
  summary: "Show the daemon's state",
  examples: ['dymploy status', 'dymploy status --json'],
  flags: { json: jsonFlag, ...connectionFlags },
  async run({ flags }) {
    const status = await (await connect(flags)).status();
    return flags.json ? printJson(status) : print(statusLines(status));
  },
});

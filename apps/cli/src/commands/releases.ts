import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { connectionFlags, jsonFlag, optionalRepoArg } from '../options.ts';
import { print, printJson } from '../terminal/output.ts';
import { releaseList } from '../views/releases.ts';

export default defineCommand({
  summary: 'Show what is live, held and kept on each target',
  examples: ['dymploy releases github/acme/shop', 'dymploy releases --json'],
  args: { repo: optionalRepoArg },
  flags: { json: jsonFlag, ...connectionFlags },
  async run({ args, flags }) {
    const targets = await (await connect(flags)).releases({ repository: args.repo });
    return flags.json ? printJson(targets) : print(releaseList(targets));
  },
});

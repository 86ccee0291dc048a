import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { connectionFlags, repoArg, targetFlag, textFlag } from '../options.ts';
import { print } from '../terminal/output.ts';

export default defineCommand({
  summary: "Hold a repository's deployments",
  description: 'Pushes still build, and wait until they are promoted.',
  examples: ['dymploy lock github/acme/shop --target production --reason "release freeze"'],
  args: { repo: repoArg },
  flags: {
    target: targetFlag,
    reason: textFlag('TEXT', 'Why, for held jobs and the status'),
    ...connectionFlags,
  },
  async run({ args, flags }) {
    const locks = await (await connect(flags)).lock({
      repo: args.repo,
      target: flags.target,
      reason: flags.reason,
    });
    print(locks.map(({ repository, target }) => `locked ${repository} on ${target}`));
  },
});

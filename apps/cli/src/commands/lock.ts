import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { connectionFlags, repoArg, targetFlag, textFlag } from '../options.ts';
import { print, warn } from '../terminal/output.ts';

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
    const client = await connect(flags);
    const locks = await client.lock({
      repo: args.repo,
      target: flags.target,
      reason: flags.reason,
    });
    print(locks.map(({ repository, target }) => `locked ${repository} on ${target}`));
    // A first push can be held too, so a name that is unknown is no error.
    const name = locks[0]?.repository;
    if ((await client.jobs({ name, limit: 1 })).length === 0)
      warn(`${name} has never had a job: check its spelling`);
  },
});

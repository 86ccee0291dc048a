import { runName } from '@dymploy/core';
import * as Flags from '@oclif/core/flags';
import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { reportQueued } from '../follow-job.ts';
import { connectionFlags, followFlag, repoArg, switchFlag, targetFlag } from '../options.ts';
import { print } from '../terminal/output.ts';
import { planLine } from '../views/releases.ts';

export default defineCommand({
  summary: 'Restore an earlier run, with no build',
  description:
    'Also locks the target, so that later pushes are held until they are promoted or it is unlocked.',
  examples: [
    'dymploy rollback github/acme/shop --dry-run',
    'dymploy rollback github/acme/shop --target production --to 11 -f',
  ],
  args: { repo: repoArg },
  flags: {
    target: targetFlag,
    to: Flags.integer({
      helpValue: 'N',
      min: 1,
      description: 'The run number; by default the good run before the live one',
    }),
    'dry-run': switchFlag('Only say what would be done'),
    prune: switchFlag('On a bucket, remove the newer objects that dymploy put there'),
    follow: followFlag,
    ...connectionFlags,
  },
  async run({ args, flags }) {
    const { target, to, prune, follow } = flags;
    const client = await connect(flags);
    const { plans, job } = await client.rollback({
      repo: args.repo,
      target,
      to,
      prune,
      dry_run: flags['dry-run'],
    });
    print(plans.map(planLine));
    if (!job) return print('dry run: nothing was changed');
    await reportQueued(client, job, { line: `queued the rollback ${runName(job)} (${job.id})`, follow });
  },
});

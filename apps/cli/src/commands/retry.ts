import { runName } from '@dymploy/core';
import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { findJobId } from '../find-job.ts';
import { reportQueued } from '../follow-job.ts';
import { connectionFlags, followFlag, forceFlag, jobArg } from '../options.ts';

export default defineCommand({
  summary: 'Run a finished job again',
  description: 'If only some targets failed, deploys the kept artifact to those, with no build.',
  examples: ["dymploy retry 'github/acme/shop#12' -f"],
  args: { job: jobArg },
  flags: { follow: followFlag, force: forceFlag, ...connectionFlags },
  async run({ args, flags }) {
    const client = await connect(flags);
    const job = await client.retry(await findJobId(client, args.job), { force: flags.force });
    await reportQueued(client, job, {
      line: `queued ${runName(job)} (retry of ${args.job})`,
      follow: flags.follow,
    });
  },
});

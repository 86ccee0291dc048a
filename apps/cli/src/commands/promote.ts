import { runName } from '@dymploy/core';
import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { findJobId } from '../find-job.ts';
import { reportQueued } from '../follow-job.ts';
import { connectionFlags, followFlag, forceFlag, jobArg, targetFlag } from '../options.ts';

export default defineCommand({
  summary: "Deploy a job's artifact to the targets that held it",
  examples: ["dymploy promote 'github/acme/shop#12' --target production -f"],
  args: { job: jobArg },
  flags: { target: targetFlag, follow: followFlag, force: forceFlag, ...connectionFlags },
  async run({ args, flags }) {
    const { target, force, follow } = flags;
    const client = await connect(flags);
    const job = await client.promote(await findJobId(client, args.job), { target, force });
    await reportQueued(client, job, { line: `queued ${runName(job)} (promotion of ${args.job})`, follow });
  },
});

import * as Flags from '@oclif/core/flags';
import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { findJobId } from '../find-job.ts';
import { followJob } from '../follow-job.ts';
import { connectionFlags, jobArg } from '../options.ts';
import { printLog } from '../views/log.ts';

export default defineCommand({
  summary: "Print a job's log",
  examples: ["dymploy logs 'github/acme/shop#12'", "dymploy logs 'github/acme/shop#12' -f --exit-status"],
  args: { job: jobArg },
  flags: {
    follow: Flags.boolean({ char: 'f', description: 'Go on until the job ends' }),
    'exit-status': Flags.boolean({ dependsOn: ['follow'], description: 'Exit 1 unless the job succeeded' }),
    after: Flags.integer({ helpValue: 'SEQ', min: 0, description: 'Only the entries past this one' }),
    ...connectionFlags,
  },
  async run({ args, flags }) {
    const client = await connect(flags);
    const id = await findJobId(client, args.job);
    if (flags.follow) return followJob(client, id, { after: flags.after, mustSucceed: flags['exit-status'] });
    for await (const page of client.logPages(id, flags.after)) await printLog(page);
  },
});

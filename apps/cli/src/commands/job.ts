import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { findJobId } from '../find-job.ts';
import { connectionFlags, jobArg, jsonFlag } from '../options.ts';
import { print, printJson } from '../terminal/output.ts';
import { jobDetails } from '../views/job.ts';

export default defineCommand({
  summary: 'Show a job, its targets and where its time went',
  examples: ["dymploy job 'github/acme/shop#12'", 'dymploy job 019b7a3c51e0-4fa1c09e2b --json'],
  args: { job: jobArg },
  flags: { json: jsonFlag, ...connectionFlags },
  async run({ args, flags }) {
    const client = await connect(flags);
    const job = await client.job(await findJobId(client, args.job));
    return flags.json ? printJson(job) : print(jobDetails(job));
  },
});

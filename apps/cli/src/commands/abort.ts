import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { findJobId } from '../find-job.ts';
import { connectionFlags, jobArg, textFlag } from '../options.ts';
import { print } from '../terminal/output.ts';

export default defineCommand({
  summary: 'Stop a waiting or running job',
  description: 'Returns at once; the job ends when it has cleaned up.',
  examples: ["dymploy abort 'github/acme/shop#12' --reason 'wrong branch'"],
  args: { job: jobArg },
  flags: { reason: textFlag('TEXT', 'Why, for the job and the audit log'), ...connectionFlags },
  async run({ args, flags }) {
    const client = await connect(flags);
    const id = await findJobId(client, args.job);
    await client.abort(id, { reason: flags.reason });
    print(`stop requested for ${id}`);
  },
});

import * as Flags from '@oclif/core/flags';
import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { findJobId } from '../find-job.ts';
import { interruptible } from '../interrupt.ts';
import { connectionFlags, jobArg } from '../options.ts';
import { saveArtifact } from '../save-artifact.ts';
import { print } from '../terminal/output.ts';

export default defineCommand({
  summary: "Download a job's archive",
  description: 'The file appears only once its SHA-256 is verified.',
  examples: [
    "dymploy artifact 'github/acme/shop#12'",
    "dymploy artifact 'github/acme/shop#12' -o shop.tar.gz",
  ],
  args: { job: jobArg },
  flags: {
    output: Flags.string({
      char: 'o',
      helpValue: 'FILE',
      description: 'The file to write or replace, or a folder; by default its own name, in this folder',
    }),
    ...connectionFlags,
  },
  async run({ args, flags }) {
    const client = await connect(flags);
    const id = await findJobId(client, args.job);
    await interruptible(async (signal) => {
      const download = await client.artifact(id, signal);
      const saving = saveArtifact(download, { output: flags.output, signal });
      const path = await saving.finally(() => download.content.destroy());
      print(`saved ${path} (sha256 ${download.sha256})`);
    });
  },
});

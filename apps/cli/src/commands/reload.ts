import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { connectionFlags } from '../options.ts';
import { print } from '../terminal/output.ts';

export default defineCommand({
  summary: 'Make the daemon read its configuration again',
  description: 'Applies all of it or none. Jobs that the new policy denies are stopped.',
  examples: ['dymploy reload'],
  flags: connectionFlags,
  async run({ flags }) {
    const client = await connect(flags, { lenient: true });
    print((await client.reload()).message);
  },
});

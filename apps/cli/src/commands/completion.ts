import * as Args from '@oclif/core/args';
import { defineCommand, loadCommands } from '../command.ts';
import { write } from '../terminal/output.ts';
import { COMPLETION_SCRIPTS } from '../views/completion.ts';

export default defineCommand({
  summary: 'Print a completion script for a shell',
  examples: [
    'dymploy completion bash > /etc/bash_completion.d/dymploy',
    'dymploy completion zsh > "${fpath[1]}/_dymploy"',
    'dymploy completion fish > ~/.config/fish/completions/dymploy.fish',
  ],
  args: {
    shell: Args.string({
      required: true,
      options: Object.keys(COMPLETION_SCRIPTS),
      description: 'The shell',
    }),
  },
  async run({ args, commands }) {
    const script = COMPLETION_SCRIPTS[args.shell as keyof typeof COMPLETION_SCRIPTS];
    await write(script(await loadCommands(commands)));
  },
});

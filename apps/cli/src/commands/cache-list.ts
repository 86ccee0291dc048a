import { defineCommand } from '../command.ts';
import { connect } from '../connect.ts';
import { connectionFlags, jsonFlag, optionalRepoArg, scopeFlag, textFlag } from '../options.ts';
import { print, printJson } from '../terminal/output.ts';
import { cacheList } from '../views/caches.ts';

export default defineCommand({
  summary: 'List build caches',
  examples: ['dymploy cache list', 'dymploy cache list github/acme/shop --scope @branch-main'],
  args: { repo: optionalRepoArg },
  flags: { name: textFlag('NAME', 'Only this cache'), scope: scopeFlag, json: jsonFlag, ...connectionFlags },
  async run({ args, flags }) {
    const client = await connect(flags);
    const caches = await client.caches({ repository: args.repo, name: flags.name, scope: flags.scope });
    return flags.json ? printJson(caches) : print(cacheList(caches));
  },
});

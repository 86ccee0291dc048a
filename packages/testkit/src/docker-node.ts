import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellQuote } from '@dymploy/core';
import { dockerClient } from './docker-client.ts';
import { makeImage } from './docker-images.ts';
import { output } from './process.ts';
import { CACHE, findProgram } from './requirement.ts';
import { scratchFolder } from './scratch.ts';

/**
 * Makes an image of this machine's Node and npm, and returns its name. Containers reach no registry, so its
 * npm works offline, from a copy of the packages that the lock file in `project` names.
 */
export async function nodeImage(project: string): Promise<string> {
  const npm = realpathSync(findProgram('npm') as string);
  const registry = (await output(npm, ['config', 'get', 'registry'])).trim();
  const lock = readFileSync(join(project, 'package-lock.json'));
  const hash = createHash('sha256').update(process.version + registry + lock);
  const version = hash.digest('hex').slice(0, 12);
  const packages = join(CACHE, `npm-${version}`);
  if (!existsSync(packages)) await download(project, packages);

  const name = `dymploy.test/node:${version}`;
  const node = shellQuote(process.execPath);
  await makeImage(await dockerClient(), name, {
    programs: [process.execPath],
    copies: [dirname(dirname(npm)), packages],
    files: {
      'opt/bin/node': `#!/bin/sh\nexec ${node} "$@"\n`,
      'opt/bin/npm': `#!/bin/sh -e
if [ "$1" = ci ]; then cp -R ${shellQuote(packages)}/. "\${npm_config_cache:-$HOME/.npm}"; fi
exec ${node} ${shellQuote(npm)} --offline --no-audit --registry ${shellQuote(registry)} "$@"\n`,
    },
    changes: ['ENV PATH=/opt/bin:/bin'],
  });
  return name;
}

async function download(project: string, packages: string): Promise<void> {
  const [cwd, draft] = [scratchFolder('npm'), `${packages}.${process.pid}`];
  cpSync(project, cwd, { recursive: true });
  await output('npm', ['ci', '--cache', draft, '--logs-max=0', '--no-audit'], { cwd });
  // Another test file may have finished first.
  if (existsSync(packages)) rmSync(draft, { recursive: true });
  else renameSync(draft, packages);
}

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** Something that a suite needs of the machine. Resolves to why it cannot be had, with the way to get it. */
export type Requirement = () => string | undefined;

/** What the tests keep between runs. */
export const CACHE = join(homedir(), '.cache', 'dymploy-tests');
const condaPrefix = (name: string) => join(CACHE, name);

export const isRoot = process.getuid?.() === 0;

/** The absolute path of a program on the PATH, in the system folders, or installed by `fromConda`. */
export function findProgram(name: string): string | undefined {
  if (name.startsWith('/')) return existsSync(name) ? name : undefined;
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', join(condaPrefix(name), 'bin')];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function asRoot(what: string): Requirement {
  return () => (isRoot ? undefined : `${what} needs root`);
}

/** Programs (names or absolute paths) that these Debian packages hold. */
export function fromDebian(programs: string[], packages: string[]): Requirement {
  const install = `apt-get install -y --no-install-recommends ${packages.join(' ')}`;
  const canInstall = isRoot && existsSync('/etc/debian_version');
  return installable(programs, `sudo ${install}`, canInstall && `apt-get update -qq && ${install}`);
}

export function fromConda(program: string, packages: string[]): Requirement {
  const install = `micromamba create -y -q -p "${condaPrefix(program)}" -c conda-forge ${packages.join(' ')}`;
  return installable([program], install, isRoot && !!findProgram('micromamba') && install);
}

function installable(programs: string[], installLine: string, command: string | false): Requirement {
  const missing = () => programs.filter((program) => !findProgram(program)).join(', ');
  return () => {
    if (missing() && command) {
      console.error(`Installing ${missing()} for the tests: ${command}`);
      mkdirSync(CACHE, { recursive: true });
      // Test files run side by side, and package managers do not.
      spawnSync(
        'flock',
        [join(CACHE, 'install.lock'), 'sh', '-c', `test -e "$0" || { ${command}; }`, expected(programs)],
        {
          stdio: ['ignore', 'ignore', 'inherit'],
          env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
        },
      );
    }
    return missing() ? `${missing()} not found; install with: ${installLine}` : undefined;
  };
}

/** Where a conda install puts its program: another test file may have finished it while this one waited. */
function expected([program = '']: string[]): string {
  return join(condaPrefix(program), 'bin', program);
}

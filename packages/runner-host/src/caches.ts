import { mkdir, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import type { Build, Reporter } from '@dymploy/runner-contract';

const CONTAINER_HOME = '/tmp';

/** Nothing can be mounted here, but a cache inside a container's `HOME` can be linked into the step's. */
export async function linkCaches(caches: Build['caches'], home: string, reporter: Reporter): Promise<void> {
  for (const { name, folder, path } of caches) {
    const inHome = below(CONTAINER_HOME, path);
    if (!inHome) {
      reporter.log(`cache ${name} is not used: the host runner keeps only caches below ${CONTAINER_HOME}`);
    } else if (!caches.some((outer) => below(CONTAINER_HOME, outer.path) && below(outer.path, path))) {
      await mkdir(dirname(join(home, inHome)), { recursive: true });
      await symlink(folder, join(home, inHome));
      reporter.log(`cache ${name} is at $HOME/${inHome}`);
    }
  }
}

function below(parent: string, path: string): string | undefined {
  const rest = relative(parent, path);
  return rest && rest.split('/')[0] !== '..' ? rest : undefined;
}

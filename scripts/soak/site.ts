// The project that most parts deploy: a release whose every page holds its commit.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { allowAll, project } from '@dymploy/testkit/project';
import type { Sshd } from '@dymploy/testkit/sshd';

const PAGES = 20;

export const BUILD_PAGES = `mkdir -p out; for page in $(seq ${PAGES}); do echo "$DYMPLOY_COMMIT" >out/$page.html; done`;

interface Site {
  /** After the pages are written. */
  build?: string;
  release?: object;
  deploy?: object;
}

/** Deploys to the folder `name` on the target `web`, unless `deploy` names another. */
export function site(name: string, { build = 'true', release, deploy }: Site = {}) {
  return project([BUILD_PAGES, build], {
    artifact: { paths: ['out'] },
    deploy: { target: 'web', secrets: true, release: { dir: name, strip: 1, ...release }, ...deploy },
  });
}

export function sshTarget(settings: Sshd['settings']) {
  return { ...settings, allow: allowAll(), secrets: { command: ['/bin/echo', 'TOKEN=for-the-soak-run'] } };
}

/** The commit that `current` names, or `undefined` if that is not one whole release. */
export function liveCommit({ home }: Pick<Sshd, 'home'>, name: string): string | undefined {
  try {
    const release = realpathSync(join(home, name, 'current'));
    const page = (index: number) => readFileSync(join(release, `${index + 1}.html`), 'utf8').trim();
    const [commit, ...others] = new Set(Array.from({ length: PAGES }, (_, index) => page(index)));
    return others.length === 0 && commit ? commit : undefined;
  } catch {
    return undefined;
  }
}

/** Archives and secrets files. */
export function uploadsLeft({ home, settings }: Sshd): string[] {
  const folder = join(home, settings.upload_dir);
  return existsSync(folder) ? readdirSync(folder).map((name) => `${name} is still on the target`) : [];
}

import type { Project } from './project.ts';
import { type Kind, step } from './recipe.ts';

const FOLDERS = ['', 'public/', 'site/', 'www/', 'docs/', 'dist/'];
/** With one of these, the pages are a generator's input. */
const GENERATORS = ['_config.yml', 'hugo.toml', 'hugo.yaml', 'mkdocs.yml'];
const MEANT_TO_BE_SERVED = ['.well-known', '.htaccess'];

const folderOf = (project: Project) => FOLDERS.find((folder) => project.has(`${folder}index.html`));

export const staticSite: Kind = {
  marker: 'an index.html that needs no generator',
  matches: (project) => folderOf(project) !== undefined && !project.has(...GENERATORS),
  recipe(project) {
    const folder = folderOf(project) ?? '';
    const served = MEANT_TO_BE_SERVED.map((name) => folder + name).filter((path) => project.has(path));
    return {
      title: 'a static site',
      image: 'busybox:1',
      steps: [step('check', `test -s ${folder}index.html`)],
      isSite: true,
      artifact: {
        note: 'All of it will be public, so names that start with a dot are left out at the top.',
        paths: [`${folder}[^.]*`, ...served],
        exclude: folder ? undefined : ['dymploy.yaml', 'dymploy.schema.json', 'README.md'],
      },
    };
  },
};

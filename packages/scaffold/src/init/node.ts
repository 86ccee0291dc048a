import { UserError } from '@dymploy/core';
import type { Project } from './project.ts';
import { type Kind, type Recipe, releaseLine, step } from './recipe.ts';

interface PackageJson {
  scripts: Record<string, string>;
  dependencies: object;
  devDependencies: object;
  packageManager: string;
  engines: { node?: string };
  devEngines: { packageManager?: { name?: string; version?: string } };
  volta: { node?: string };
}

/** Builders of sites, and where each leaves its pages. */
const SITE_BUILDERS: [command: RegExp, folder: string][] = [
  [/\b(vite|astro|parcel|vue-cli-service) build\b/, 'dist'],
  [/\b(react-scripts|docusaurus) build\b/, 'build'],
  [/\beleventy\b/, '_site'],
  [/\bgatsby build\b/, 'public'],
];
/** These build a server with one of the commands above. */
const SERVER_PACKAGES =
  /^(@sveltejs\/kit|@remix-run\/.*|@astrojs\/node|@tanstack\/.*-start|express|fastify|koa|hono)$/;

export const node: Kind = {
  marker: 'package.json',
  matches: (project) => project.has('package.json'),
  recipe(project) {
    const manifest = project.parsed<PackageJson>('package.json', JSON.parse);
    const { title, command, install, caches, env } = packageManager(project, manifest);
    const scripts = ['lint', 'typecheck', 'build', 'test'].filter((name) => {
      const script = manifest.scripts?.[name];
      return script && !String(script).includes('no test specified');
    });
    const site = siteFolder(manifest);
    const note =
      command === 'npm'
        ? undefined
        : 'Through npx, since a step cannot install a program for the steps after it.';
    return {
      title: `Node, with ${title}`,
      image: `node:${nodeVersion(project, manifest)}`,
      env: { CI: ['true', 'Keeps tools from asking questions or watching files.'], ...env },
      caches: { npm: '.npm', ...caches },
      steps: [
        { ...step('install', `${command} ${install}`), note },
        ...scripts.map((name) => step(name, `${command} run ${name}`)),
      ],
      isSite: Boolean(site),
      artifact: site
        ? { note: 'The built pages.', paths: [`${site}/*`] }
        : {
            note: 'The whole project with its node_modules. List less to make it smaller.',
            paths: ['*'],
            exclude: ['node_modules/.cache', '.next/cache'],
          },
    };
  },
};

function packageManager(
  project: Project,
  { packageManager, devEngines }: Partial<PackageJson>,
): { title: string; command: string; install: string } & Pick<Recipe, 'caches' | 'env'> {
  const stated =
    packageManager ?? `${devEngines?.packageManager?.name}@${devEngines?.packageManager?.version}`;
  const [, named, version] = /^(npm|pnpm|yarn|bun)@\^?(\d+(?:\.\d+){0,2})?/.exec(String(stated)) ?? [];
  const locks = {
    pnpm: ['pnpm-lock.yaml'],
    yarn: ['yarn.lock'],
    npm: ['package-lock.json', 'npm-shrinkwrap.json'],
    bun: ['bun.lock', 'bun.lockb'],
  };
  const title = named ?? Object.entries(locks).find(([, files]) => project.has(...files))?.[0] ?? 'npm';
  const isLocked = project.has(...locks[title as keyof typeof locks]);
  // In the project's folder, npx refuses to run when devEngines names another package manager.
  const npx = (tool: string, folderFlag: string) =>
    devEngines ? `cd ~ && npx --yes ${tool} ${folderFlag} "$OLDPWD"` : `npx --yes ${tool}`;

  if (title === 'bun')
    throw new UserError(
      'this project uses Bun, which init has no manifest for: write one with the image oven/bun',
    );
  if (title === 'npm') return { title, command: 'npm', install: isLocked ? 'ci' : 'install' };
  if (title === 'pnpm') {
    const format = /^lockfileVersion: '?(\d+)/m.exec(project.text('pnpm-lock.yaml'))?.[1] ?? '';
    return {
      title,
      command: npx(`pnpm@${version ?? { 5: '7', 6: '8' }[format] ?? '10'}`, '--dir'),
      // Left alone, pnpm puts its store on the project's own mount, where nothing is kept.
      install: `install ${isLocked ? '--frozen-lockfile ' : ''}--store-dir ~/.pnpm-store`,
      caches: { pnpm: '.pnpm-store' },
    };
  }
  const format = /^__metadata:\n +version: (\d+)/m.exec(project.text('yarn.lock'))?.[1];
  const release = version ?? (format ? (Number(format) > 6 ? '4' : '3') : '1');
  if (Number.parseInt(release, 10) === 1) {
    return {
      title,
      command: npx(`yarn@${release}`, '--cwd'),
      install: `install${isLocked ? ' --frozen-lockfile' : ''}`,
      caches: { yarn: '.cache' },
    };
  }
  return {
    title,
    command: npx(`--package @yarnpkg/cli-dist@${release} yarn`, '--cwd'),
    install: `install --${isLocked ? '' : 'no-'}immutable`,
    caches: { yarn: '.yarn' },
    env: { YARN_ENABLE_GLOBAL_CACHE: ['false', 'Packages go into the project, and so into the artifact.'] },
  };
}

function nodeVersion(project: Project, { engines, volta }: Partial<PackageJson>): string {
  const pinned = [
    project.text('.nvmrc'),
    project.text('.node-version'),
    project.toolVersion('nodejs', 'node'),
    volta?.node,
  ];
  for (const text of pinned) {
    const [, number, codename] =
      /^[ \t]*(?:v?(\d+(?:\.\d+){0,2})|lts\/([a-z]+|\*))/im.exec(String(text ?? '')) ?? [];
    if (number || codename) return number ?? (codename === '*' ? 'lts' : String(codename).toLowerCase());
  }
  const range = String(engines?.node ?? '');
  return /^\d+\.\d+\.\d+$/.test(range) ? range : releaseLine(range, ['24', '22', '20', '18']);
}

function siteFolder({ scripts, dependencies, devDependencies }: Partial<PackageJson>): string | undefined {
  if (Object.keys({ ...dependencies, ...devDependencies }).some((name) => SERVER_PACKAGES.test(name)))
    return undefined;
  return SITE_BUILDERS.find(([command]) => command.test(String(scripts?.build)))?.[1];
}

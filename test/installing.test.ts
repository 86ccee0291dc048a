import { cpSync, existsSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, copyCheckout, userEnvironment } from '@dymploy/testkit/checkout-copy';
import { dymploy } from '@dymploy/testkit/cli';
import { DOCKER, TEST_IMAGE } from '@dymploy/testkit/docker';
import { examplePath } from '@dymploy/testkit/examples';
import { git } from '@dymploy/testkit/git';
import { output } from '@dymploy/testkit/process';
import { allowAll, forThisTest, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { beforeAll, expect, test } from 'vitest';

const SLOW = 1_200_000;
/** The folder of another Node, with its npm and headers. `.ci/run` names the current LTS. */
const OTHER_NODE = process.env.DYMPLOY_OTHER_NODE;

const manifestIn = (folder) => JSON.parse(readFileSync(join(CHECKOUT, folder, 'package.json'), 'utf8'));
const npm = (args, cwd, env = {}) => output('npm', args, { cwd, env: { ...userEnvironment(), ...env } });
const { version, dependencies, devDependencies } = manifestIn('.');

test('the root holds only ranges that npm knows, and pins the libraries that the suite runs on', () => {
  const ranges = Object.entries({ ...dependencies, ...devDependencies });
  expect(
    ranges.filter(([, range]) => range.includes(':')),
    'link packages under packageExtensions in pnpm-workspace.yaml',
  ).toEqual([]);
  for (const [name, pinned] of Object.entries(dependencies)) {
    expect(manifestIn(`apps/cli/node_modules/${name}`).version).toBe(pinned);
  }
  expect(manifestIn('apps/cli').version).toBe(version);
});

test('no lock file names a registry', () => {
  for (const path of ['pnpm-lock.yaml', 'examples/node-postgres/package-lock.json']) {
    expect(readFileSync(join(CHECKOUT, path), 'utf8')).not.toMatch(/tarball:|"resolved":/);
  }
});

suiteNeeding([DOCKER, SSHD], 'the dymploy package', () => {
  let packed;
  let tarball;
  let noCompiler;

  beforeAll(async () => {
    const [clone, folder] = [copyCheckout(), scratchFolder('packed')];
    [packed] = JSON.parse(await npm(['pack', '--json', '--pack-destination', folder], clone));
    tarball = join(folder, packed.filename);
    expect(git(clone, 'status', '--porcelain')).toBe('');
    rmSync(clone, { recursive: true });
    noCompiler = { CC: 'false', CXX: 'false', ...(await offerPrebuiltSqlite()) };
  }, SLOW);

  test('holds the bundle with its notices, and no source', async () => {
    const paths = packed.files.map(({ path }) => path);
    expect(paths).toEqual(expect.arrayContaining(['LICENSE', 'README.md', 'examples/post-receive']));
    expect(paths.filter((path) => /\.(ts|cache|map)$|node_modules|^packages/.test(path))).toEqual([]);
    expect(statSync(tarball).size).toBeLessThan(3 * 2 ** 20);
    const notices = await output('tar', ['-xOf', tarball, 'package/apps/cli/dist/THIRD-PARTY-NOTICES.txt']);
    for (const [name, owner] of [
      ['fastify', 'apps/daemon'],
      ['dockerode', 'packages/runner-docker'],
      ['preact', 'packages/dashboard'],
    ]) {
      const licence = readFileSync(join(CHECKOUT, owner, 'node_modules', name, 'LICENSE'), 'utf8').trim();
      expect(notices.includes(licence), name).toBe(true);
    }
  });

  async function installGlobally(env) {
    const prefix = scratchFolder('prefix');
    await npm(['install', '-g', '--prefix', prefix, tarball], prefix, env);
    return join(prefix, 'bin/dymploy');
  }

  test('npm install -g of the tarball deploys a push', { timeout: SLOW }, async () => {
    await deployAPush(await installGlobally(noCompiler));
  });

  test('npm install of the git URL deploys a push', { timeout: SLOW }, async () => {
    const clone = copyCheckout();
    const project = writeFiles(scratchFolder('project'), { 'package.json': '{}' });
    await npm(['install', `git+file://${clone}`], project, noCompiler);
    rmSync(clone, { recursive: true });
    await deployAPush(join(project, 'node_modules/.bin/dymploy'));
  });

  test.runIf(OTHER_NODE)(
    'compiled for another Node, it deploys a push there',
    { timeout: SLOW },
    async () => {
      const PATH = `${OTHER_NODE}/bin:${userEnvironment().PATH}`;
      const build = { npm_config_nodedir: OTHER_NODE, npm_config_build_from_source: 'true', JOBS: 'max' };
      const ranOn = await deployAPush(await installGlobally({ PATH, ...build }), { PATH });
      expect(ranOn).toBe(realpathSync(join(OTHER_NODE, 'bin/node')));
    },
  );
});

/** Users download a prebuilt better-sqlite3. The checkout's own build takes its place, which saves compiling it. */
async function offerPrebuiltSqlite() {
  const folder = scratchFolder('prebuilds');
  const system = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const archive = join(folder, `better-sqlite3-v${dependencies['better-sqlite3']}-${system}.tar.gz`);
  const built = join(CHECKOUT, 'node_modules/better-sqlite3');
  await output('tar', ['-czf', archive, '-C', built, 'build/Release/better_sqlite3.node']);
  return { npm_config_better_sqlite3_local_prebuilds: folder };
}

/** The main job on examples/site. Resolves to the Node that the daemon ran on. */
async function deployAPush(executable, env = {}) {
  expect(realpathSync(executable).startsWith(CHECKOUT)).toBe(false);
  const sshd = await forThisTest(startSshd());
  const daemon = await scenario({
    executable,
    env: { NODE_PATH: undefined, ...env },
    config: { runner: undefined, targets: { web: { ...sshd.settings, allow: allowAll() } } },
  });
  const site = daemon.repository('site');
  cpSync(examplePath('site'), site.work, { recursive: true });
  const manifest = readFileSync(examplePath('site/dymploy.yaml'), 'utf8').replace('busybox:1', TEST_IMAGE);
  const { commit } = await daemon.jobAt(site.push({ 'dymploy.yaml': manifest }));

  expect(await daemon.cli('logs', '-f', '--exit-status', 'git/acme/site#1')).toMatchObject({ status: 0 });
  expect(readFileSync(join(sshd.home, 'www/site/current/index.html'), 'utf8')).toContain(commit.slice(0, 12));
  expect((await daemon.cli('jobs')).stdout).toContain('succeeded');
  expect((await dymploy(['version'], { executable, env })).stdout).toContain(version);
  expect((await daemon.cli('serve', '--help')).stdout).toContain('--config');
  const link = `/proc/${daemon.process().child.pid}/exe`;
  return existsSync(link) && realpathSync(link);
}

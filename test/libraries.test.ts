import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { CHECKOUT, copyCheckout, projectFiles, userEnvironment } from '@dymploy/testkit/checkout-copy';
import { examplePath } from '@dymploy/testkit/examples';
import { output } from '@dymploy/testkit/process';
import { forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { beforeAll, describe, expect, test } from 'vitest';
import { importedPackages, typesFor } from './imported-packages.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const libraries = projectFiles()
  .filter((path) => /^(packages|apps)\/[^/]+\/package\.json$/.test(path))
  .map((path) => JSON.parse(read(CHECKOUT, path)))
  .filter((manifest) => !manifest.private);

const env = userEnvironment();
const tarballs = scratchFolder('tarballs');
const user = writeFiles(scratchFolder('user'), { 'package.json': '{ "type": "module" }' });
const nodeModules = join(user, 'node_modules');
const node = (...args) => output(process.execPath, args, { cwd: user, env });
const tsc = (...args) => {
  const strict = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
  return output(join(CHECKOUT, 'node_modules/.bin/tsc'), [...strict, ...args], { cwd: user, env });
};

beforeAll(async () => {
  const cwd = copyCheckout();
  const install = ['install', '--frozen-lockfile', '--prefer-offline', '--ignore-scripts'];
  await output(join(CHECKOUT, 'node_modules/.bin/pnpm'), install, { cwd, env });
  const TURBO_CACHE_DIR = join(CHECKOUT, '.turbo/libraries');
  await output('npm', ['run', 'pack:libraries', tarballs], { cwd, env: { ...env, TURBO_CACHE_DIR } });
  rmSync(cwd, { recursive: true });

  const files = readdirSync(tarballs).map((name) => join(tarballs, name));
  // Nothing here opens a database, so SQLite is not compiled.
  await output('npm', ['install', '--ignore-scripts', '@types/node@20', ...files], { cwd: user, env });
}, 1_200_000);

describe.each(libraries)('$name', ({ name, version }) => {
  const folder = join(nodeModules, name);

  test('passes publint and are-the-types-wrong, and carries a README and the licence', async () => {
    const file = join(tarballs, `${name.slice(1).replace('/', '-')}-${version}.tgz`);
    const bytes = new Uint8Array(readFileSync(file));
    const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([]);

    const { types, problems } = await checkPackage(createPackageFromTarballData(bytes));
    const concernsEsm = ({ resolutionKind, resolutionOption }) =>
      !['node10', 'node16-cjs'].includes(resolutionKind ?? resolutionOption);
    expect(types).toEqual({ kind: 'included' });
    expect(problems.filter(concernsEsm)).toEqual([]);

    expect(read(folder, 'README.md')).toMatch(new RegExp(`^# ${name}\n.*\`\`\``, 's'));
    expect(read(folder, 'LICENSE')).toBe(read(CHECKOUT, 'LICENSE'));
  });

  test('declares exactly what it imports', () => {
    const { scripts, declarations } = importedPackages(folder);
    const types = declarations.flatMap((library) => typesFor(library, nodeModules));
    const { dependencies, peerDependencies } = JSON.parse(read(folder, 'package.json'));
    const needed = [...new Set([...scripts, ...declarations, ...types])].filter((other) => other !== name);
    expect(Object.keys({ ...dependencies, ...peerDependencies }).sort()).toEqual(needed.sort());
  });
});

test('every entry point loads and type-checks, also under the condition of the workspace', async () => {
  const entries = libraries.flatMap(({ name }) =>
    Object.keys(JSON.parse(read(nodeModules, name, 'package.json')).exports).map(
      (path) => name + path.slice(1),
    ),
  );
  const lines = entries.map((entry, index) => `export * as entry${index} from '${entry}';\n`);
  writeFiles(user, { 'entries.ts': lines.join('') });
  await tsc('--customConditions', 'dymploy-source', 'entries.ts');
  const count = "import('./entries.js').then((all) => console.log(Object.keys(all).length))";
  expect(Number(await node('--conditions=dymploy-source', '-e', count))).toBe(entries.length);
});

suiteNeeding([SSHD], 'a program in an empty project', () => {
  test('validates, judges, follows a job, packs and deploys', async () => {
    const [sshd, daemon] = await Promise.all([forThisTest(startSshd()), scenario()]);
    daemon.repository('shop', { hook: false }).push(project(['echo from the build']));
    const page = `commit ${'a'.repeat(12)}`;
    const site = writeFiles(scratchFolder('site'), {
      'dymploy.yaml': read(examplePath('site/dymploy.yaml')),
      'public/index.html': page,
    });
    cpSync(join(CHECKOUT, 'test/library-user'), user, { recursive: true });
    await tsc('--skipLibCheck', 'main.ts');

    const input = JSON.stringify({ socket: daemon.socket, machine: sshd.settings, site });
    expect(JSON.parse(await node('main.js', input))).toEqual({
      problems: expect.arrayContaining(['artifact.pahts']),
      allowed: [true, false],
      followed: expect.arrayContaining(['from the build', 'succeeded']),
      left: 'deployed',
    });
    expect(read(sshd.home, 'www/site/current/index.html')).toBe(page);
  });
});

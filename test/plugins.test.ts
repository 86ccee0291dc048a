import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { conformanceCases } from '@dymploy/runner-contract/conformance';
import { startDaemon } from '@dymploy/testkit/daemon';
import { project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { beforeAll, describe, expect, test } from 'vitest';
import plugin from '../examples/plugin/index.js';

const NAME = 'dymploy-runner-wrapped';
const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--offline', '--no-audit', '--loglevel=error'], { cwd });
const moduleOf = (text, name = 'plugin.mjs') =>
  join(writeFiles(scratchFolder('plugin'), { [name]: text }), name);

/** The example and its own copy of the contract, packed and installed in `<data folder>/plugins`. */
function install(dataDir) {
  const packed = scratchFolder('packed');
  const folders = ['core', 'runner-contract'].map((name) => {
    const source = resolve('packages', name);
    const folder = join(packed, name);
    execFileSync(resolve('node_modules/.bin/tsc'), [
      '-p',
      source,
      '--noCheck',
      '--outDir',
      join(folder, 'dist'),
    ]);
    const manifest = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, dependencies: {} }));
    return folder;
  });
  npm(packed, 'pack', ...folders, resolve('examples/plugin'));
  const tarballs = readdirSync(packed).filter((name) => name.endsWith('.tgz'));
  npm(packed, 'install', '--prefix', join(dataDir, 'plugins'), ...tarballs.map((name) => join(packed, name)));
}

describe('the example plugin, installed outside the repository', () => {
  const data_dir = scratchFolder('data');
  beforeAll(() => install(data_dir));

  test('runs a job, fails one with its own JobFailure, and runs a waiting one after a crash', async () => {
    const params = { wrapper: ['env', 'WRAPPED=yes'], limits: { timeout: '5m' } };
    const daemon = await scenario({ config: { data_dir, runner: { kind: NAME, params } } });
    const shop = daemon.repository();
    const files = project(['echo "wrapped: $WRAPPED" | tee out'], { artifact: { paths: ['out'] } });
    const built = await daemon.run(shop, files);
    expect(built).toMatchObject({
      kind: NAME,
      state: 'succeeded',
      log: expect.stringContaining('wrapped: yes'),
    });
    expect(readdirSync(join(data_dir, 'artifacts', built.id))).toContain('out.tar.gz');

    const refused = await daemon.run(shop, project(['true'], { build: { network: 'none' } }));
    expect(refused).toMatchObject({
      exit_code: 2,
      log: expect.stringContaining('cannot run build.network: none'),
    });

    await daemon.printed(
      await daemon.jobAt(shop.push(project(['while echo started; do sleep 0.2; done']))),
      'started',
    );
    const waiting = await daemon.jobAt(shop.push(files));
    await daemon.restart('SIGKILL');
    expect((await daemon.ended(waiting)).state).toBe('succeeded');
  });

  test('is found by its folder, and gets the defaults of its schema', async () => {
    const daemon = await scenario({
      config: { runner: { kind: join(data_dir, 'plugins/node_modules', NAME) } },
    });
    expect(await daemon.run(daemon.repository(), project(['exit 7']))).toMatchObject({
      exit_code: 7,
      log: expect.stringContaining('steps run through nice'),
    });
  });

  test('has its params checked at start', async () => {
    const runner = { kind: NAME, params: { wraper: [], limits: { memory: 'lots' } } };
    await expect(startDaemon({ config: { data_dir, runner } })).rejects.toThrow(
      /runner.params.wraper: unknown key; did you mean "wrapper".*runner.params.limits.memory: /s,
    );
  });
});

describe.concurrent('the example plugin conforms', () => {
  const cases = conformanceCases({
    create: (options) => plugin.createBackend({ wrapper: ['nice'] }, options),
    image: 'unused',
    folder: scratchFolder(),
    lacks: ['isolation', 'memory-limit', 'caches', 'services', 'network-none', 'dockerfile', 'untrusted'],
  });
  for (const { name, run } of cases) test(name, run);
});

test('a CommonJS runner does all the work of a job, and must give an exit code', async () => {
  const kind = moduleOf(
    `exports.default = {
      contract: 1,
      params: { type: 'object', properties: { file: { type: 'string' } }, required: ['file'] },
      createRunner: ({ file }) => ({ revision, withWorkingCopy }, { reporter }) =>
        withWorkingCopy(async (folder) => {
          reporter.log('looking at ' + revision.commit);
          return JSON.parse(require('node:fs').readFileSync(folder + '/' + file));
        }),
    };`,
    'index.js',
  );
  const daemon = await scenario({
    config: { runner: { kind: resolve(kind, '..'), params: { file: 'answer', depth: 1 } } },
  });
  const shop = daemon.repository();
  const job = await daemon.run(shop, { answer: '42' });
  expect(job).toMatchObject({ exit_code: 42, log: expect.stringContaining(`looking at ${job.commit}`) });
  expect(await daemon.run(shop, { answer: 'null' })).toMatchObject({
    state: 'failed',
    error: expect.stringContaining('not an exit code'),
  });
});

const exporting = (fields) => moduleOf(`export default { contract: 1, ${fields} };`);

test.concurrent.each([
  [
    'is not installed',
    'dymploy-runner-absent',
    /no runner "dymploy-runner-absent".*npm install --prefix \/\S+\/plugins /,
  ],
  ['has a relative path', './plugin.js', /give its package name or absolute path/],
  ['is not at its path', join(scratchFolder(), 'absent.js'), /there is no plugin at/],
  ['lacks a module', moduleOf("import 'absent-helper';"), /cannot be loaded: .*absent-helper/],
  ['is another kind of module', moduleOf('export const answer = 42;'), /is not a dymploy plugin/],
  ['is for a later contract', exporting('contract: 2'), /written for contract 2.*upgrade dymploy/],
  ['makes nothing', exporting(''), /either createBackend or createRunner/],
  [
    'makes half a backend',
    exporting('createBackend: () => ({ open() {} })'),
    /lacks check, reap, prune, close/,
  ],
  ['throws', exporting("createRunner() { throw new Error('no licence'); }"), /did not start: no licence/],
  [
    'claims a common param',
    exporting("createRunner() {}, params: { type: 'object', properties: { limits: {} } }"),
    /dymploy's own: limits/,
  ],
  [
    'needs a param',
    exporting("createRunner() {}, params: { type: 'object', properties: { url: {} }, required: ['url'] }"),
    /runner.params.url: is required/,
  ],
])('a plugin that %s stops the start', async (_, kind, message) => {
  await expect(startDaemon({ config: { runner: { kind } } })).rejects.toThrow(message);
});

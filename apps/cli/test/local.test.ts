import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dymploy, EXECUTABLE } from '@dymploy/testkit/cli';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { describe, expect, test } from 'vitest';
import { loadCommands } from '../src/command.ts';
import { COMMANDS } from '../src/commands/index.ts';

const MANIFEST = 'version: 1\nbuild:\n  image: {from: busybox}\n  steps: [{run: make}]\n';
const project = (files) => writeFiles(scratchFolder(), files);
const nowhere = join(scratchFolder(), 'none.sock');

test.each(['version', '--version'])('%s', async (word) => {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  expect(await dymploy([word])).toEqual({ status: 0, stdout: `dymploy ${version}\n`, stderr: '' });
});

describe('validate', () => {
  test('takes the current folder, another folder or a file, and never its input', async () => {
    const folder = project({ 'dymploy.yml': MANIFEST });
    const ok = { status: 0, stdout: 'dymploy.yml: OK (build: 1 step, no artifact)\n', stderr: '' };
    expect(await dymploy(['validate'], { cwd: folder, input: 'elsewhere\n' })).toEqual(ok);
    expect(await dymploy(['validate', folder])).toEqual(ok);
    expect(await dymploy(['validate', join(folder, 'dymploy.yml')])).toEqual(ok);
  });

  test('reports all problems on stderr, as text', async () => {
    const folder = project({ 'dymploy.yaml': `${MANIFEST}  network: wide\n  "\\e[2J": 1\n` });
    const { status, stdout, stderr } = await dymploy(['validate', folder]);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/^Error: dymploy.yaml: 2 problems:\n {2}- .+\n {2}- .+\n$/);
    expect(stderr).not.toContain('\x1b');
  });
});

test('schema prints JSON Schema', async () => {
  expect(JSON.parse((await dymploy(['schema'])).stdout).required).toEqual(['version', 'build']);
});

describe('help', () => {
  test('lists every command, and each has examples and a place in the manual', async () => {
    const { stdout } = await dymploy([]);
    const manual = readFileSync(new URL('../../../docs/cli.md', import.meta.url), 'utf8');
    for (const [name, { examples }] of await loadCommands(COMMANDS)) {
      expect(stdout).toContain(`\n  ${name}  `);
      expect(examples[0]).toContain(`dymploy ${name}`);
      expect(manual).toContain(`\`${name}`);
    }
  });

  test.each([
    ['help logs', '--exit-status'],
    ['status -h', '$ dymploy status --json'],
    ['cache list x --help', '--scope=SCOPE'],
    ['cache', 'cache invalidate'],
  ])('%s', async (words, part) => {
    expect(await dymploy(words.split(' '))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(part),
    });
  });
});

test.each([
  ['constructor', 'unknown command "constructor"'],
  ['cache drop', 'unknown command "cache drop"'],
  ['status --verbose', '--verbose'],
  ['job', 'JOB is missing'],
  ['job shop#0', 'names no job'],
  ['jobs --limit 1001', '--limit'],
  ['jobs --state done', 'unknown state "done"'],
  ['logs x --exit-status', '--follow'],
  ['stop now', 'Unexpected argument: now'],
  ['stop --timeout 5', 'not a duration'],
  ['stop --graceful=maybe', 'true or false'],
  ['queue -f', 'need a repository'],
  ['queue acme/shop', '--ref is required'],
  ['cache invalidate git/acme/shop', 'exactly one'],
  ['cache invalidate git/acme/shop --all --name npm', 'exactly one'],
  ['queue --follow=false', 'none.sock; start one with `dymploy serve`'],
])('`%s` is one line of error', async (words, part) => {
  const { status, stdout, stderr } = await dymploy([...words.split(' '), '--socket', nowhere]);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(/^Error: .+\n$/);
  expect(stderr).toContain(part);
});

test('the socket comes from the configuration, which only reload takes when it is broken', async () => {
  const folder = project({ good: `control_socket: ${nowhere}`, bad: `control_socket: ${nowhere}\nlistn: x` });
  const errorOf = async (command, file) =>
    (await dymploy([command], { env: { DYMPLOY_CONFIG: join(folder, file) } })).stderr;
  expect(await errorOf('status', 'good')).toContain(nowhere);
  expect(await errorOf('status', 'bad')).toContain('listn');
  expect(await errorOf('reload', 'bad')).toContain(nowhere);
});

test('kept bytecode is never used for another build, and a damaged one does no harm', () => {
  const copy = scratchFolder();
  const bundle = join(copy, 'dist/quick.cjs');
  cpSync(join(EXECUTABLE, '..'), join(copy, 'bin'), { recursive: true });
  cpSync(join(EXECUTABLE, '../../dist/quick.cjs'), bundle);
  const version = () => String(spawnSync(process.execPath, [join(copy, 'bin/run.js'), 'version']).stdout);
  const caches = () => readdirSync(join(copy, 'dist')).filter((name) => name.endsWith('.cache'));

  const first = version();
  expect(caches()).toHaveLength(1);
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('`dymploy ', '`DYMPLOY '));
  expect(version()).toBe(first.replace('dymploy', 'DYMPLOY'));
  for (const name of caches()) writeFileSync(join(copy, 'dist', name), 'torn');
  expect(version()).toMatch(/^DYMPLOY /);
});

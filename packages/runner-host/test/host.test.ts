import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFixture } from '@dymploy/runner-contract/conformance';
import { backendProcess } from '@dymploy/testkit/backend-process';
import { startProcess, until } from '@dymploy/testkit/process';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { expect, onTestFinished, test } from 'vitest';
import { createHostBackend } from '../src/index.ts';

const FACTORY = { url: new URL('../src/index.ts', import.meta.url), name: 'createHostBackend' };

async function fixture() {
  const made = await createFixture({ create: createHostBackend, image: 'unused', folder: scratchFolder() });
  onTestFinished(made.dispose);
  return made;
}

const isRunning = async (pid) => {
  const ps = startProcess('ps', ['-o', 'stat=', '-p', pid]);
  await ps.exited;
  return /^\s*[^Z\s]/.test(ps.output());
};

test('says once what does not apply', async () => {
  const { system } = await (await fixture()).build(['true', { image: 'other' }]);
  expect(system).toEqual([expect.stringContaining('images, limits and isolation do not apply')]);
});

test('reports a step that a signal ended, and lets a step wait for its own children', async () => {
  const { build } = await fixture();
  expect((await build(['sleep 0.1 & wait', 'kill -s KILL $$'])).code).toBe(137);
});

test('does not wait for output that a process outside the group holds open', async () => {
  const { build, workspace } = await fixture();
  const leave = `const child = child_process.spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
    fs.writeFileSync('pid', String(child.pid)); child.unref()`;
  const { code } = await build([
    { script: '"$NODE" -e "$CODE"', env: { NODE: process.execPath, CODE: leave } },
  ]);
  process.kill(Number(readFileSync(join(workspace, 'pid'), 'utf8')));
  expect(code).toBe(0);
});

test('keeps a cache below /tmp in HOME, and names one that it cannot keep', async () => {
  const { build, root, backend } = await fixture();
  const caches = [
    { name: 'npm', folder: join(root, 'npm'), path: '/tmp/.cache/npm' },
    { name: 'system', folder: join(root, 'system'), path: '/var/cache/apt' },
  ];
  mkdirSync(caches[0].folder);
  const { system, session } = await build(['echo kept >~/.cache/npm/file'], { caches });
  await session.close();
  await backend.close();
  expect(readFileSync(join(root, 'npm/file'), 'utf8')).toBe('kept\n');
  expect(system.join('\n')).toContain('cache system is not used');
});

test("a killed daemon's steps die with it, and reap removes their folders", async () => {
  const { describe, options, backend, workspace } = await fixture();
  const build = describe([`trap '' TERM; sleep 600 & echo $$ $! >pids; echo started; wait`]);
  const daemon = startProcess(process.execPath, backendProcess(FACTORY, options, build));
  await until('the step', () => daemon.output().includes('started'));
  const pids = readFileSync(join(workspace, 'pids'), 'utf8').trim().split(' ');
  await until('both processes to be seen', async () =>
    (await Promise.all(pids.map(isRunning))).every(Boolean),
  );
  await daemon.stop('SIGKILL');
  await until('both to end', async () => !(await Promise.all(pids.map(isRunning))).some(Boolean));
  expect(existsSync(join(options.stateDir, 'jobs', build.jobId))).toBe(true);
  await backend.reap();
  expect(readdirSync(join(options.stateDir, 'jobs'))).toEqual([]);
});

test("opens a shell with the step's variables", async () => {
  const { describe, options } = await fixture();
  const build = describe([{ script: 'false', env: { WORD: 'there' } }], { interactive: true });
  const daemon = startProcess(process.execPath, backendProcess(FACTORY, options, build), { stdio: 'pipe' });
  daemon.child.stdin.end('echo "hello $WORD"\n');
  await until('the answer', () => daemon.output().includes('hello there'));
  expect(await daemon.exited).toBe(0);
});

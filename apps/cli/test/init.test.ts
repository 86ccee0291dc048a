import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dymploy } from '@dymploy/testkit/cli';
import { createRepository } from '@dymploy/testkit/git';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { expect, test } from 'vitest';

/** Runs what init writes on this machine's own tools, and lists the archive. */
async function initAndTry(files) {
  const { work, commit } = createRepository();
  commit(files);
  const made = await dymploy(['init'], { cwd: work });
  expect(made, made.stderr).toMatchObject({ status: 0 });
  const out = writeFiles(scratchFolder(), { 'config.yaml': 'runner: {kind: host}' });
  const run = await dymploy(['try', work, '--out', out, '--config', join(out, 'config.yaml')]);
  expect(run.status, run.stdout + run.stderr).toBe(0);
  const archive = readdirSync(join(out, 'artifacts'), { recursive: true }).find((name) =>
    name.endsWith('.gz'),
  );
  const packed = execFileSync('tar', ['-tzf', join(out, 'artifacts', archive)], { encoding: 'utf8' });
  return { work, log: run.stdout, packed: packed.trim().split('\n') };
}

test('a static site is packed without what is not meant to be served', async () => {
  const names = ['index.html', 'css/a.css', '.env', '.well-known/security.txt', 'README.md'];
  const { packed, work } = await initAndTry(Object.fromEntries(names.map((name) => [name, 'text'])));
  expect(packed).toEqual(['css/', 'css/a.css', 'index.html', '.well-known/', '.well-known/security.txt']);

  const schema = /^# yaml-language-server: \$schema=(.*)/.exec(
    readFileSync(join(work, 'dymploy.yaml'), 'utf8'),
  )[1];
  expect(readFileSync(join(work, schema), 'utf8')).toBe((await dymploy(['schema'])).stdout);
  expect(await dymploy(['init', work])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already exists'),
  });
});

test("a Node project's own scripts run, with npm's cache kept", async () => {
  const scripts = {
    build: 'echo page > built.txt',
    test: 'test -s built.txt && test -L "$(npm config get cache)"',
  };
  const { packed, log } = await initAndTry({
    'package.json': JSON.stringify({ name: 'shop', scripts }),
    '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false',
  });
  expect(log).toContain('test -s built.txt');
  expect(packed).toContain('built.txt');
});

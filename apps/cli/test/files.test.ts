import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Job } from '@dymploy/core';
import { dymploy } from '@dymploy/testkit/cli';
import { startDaemon, type TestDaemon } from '@dymploy/testkit/daemon';
import { until } from '@dymploy/testkit/process';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { inBackground, project } from './fixtures.ts';

const download = ({ socket }, cwd, ...flags) => dymploy(['artifact', ...flags, '--socket', socket], { cwd });

describe('with a daemon', () => {
  let daemon: TestDaemon;
  let job: Job;

  beforeAll(async () => {
    daemon = await startDaemon();
    job = await project(daemon, 'shop', 'mkdir site; echo hello > site/index.html', {
      build: { cache: [{ name: 'npm', path: '/cache/npm', key: 'v "1"' }] },
      artifact: { paths: ['site'] },
    }).run();
  });
  afterAll(() => daemon?.stop());

  test('artifact saves the archive, and replaces only a file that -o names', async () => {
    const folder = scratchFolder();
    expect((await download(daemon, folder, job.id)).stdout).toMatch(
      /^saved site.tar.gz \(sha256 \w{64}\)\n$/,
    );
    expect(String(execFileSync('tar', ['-xzOf', 'site.tar.gz'], { cwd: folder }))).toBe('hello\n');

    const path = join(folder, 'site.tar.gz');
    const archive = readFileSync(path);
    writeFileSync(path, 'mine');
    expect((await download(daemon, folder, job.id)).stderr).toContain('already exists');
    expect((await download(daemon, scratchFolder(), job.id, '-o', folder)).stderr).toContain(
      'already exists',
    );
    expect(readFileSync(path, 'utf8')).toBe('mine');
    expect((await download(daemon, folder, job.id, '-o', 'site.tar.gz')).status).toBe(0);
    expect(readFileSync(path)).toEqual(archive);
    expect(readdirSync(folder)).toEqual(['site.tar.gz']);
  });

  test('artifact refuses what is no file', async () => {
    const folder = scratchFolder();
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    for (const output of ['pipe', '-', 'absent/', 'absent/site.tgz']) {
      expect(await download(daemon, folder, job.id, '-o', output)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(output),
      });
    }
    expect(readdirSync(folder)).toEqual(['pipe']);
  });

  test('cache list and cache invalidate', async () => {
    expect((await daemon.cli('cache', 'list', 'git/acme/shop')).stdout).toMatch(
      /^git\/acme\/shop \S+ npm generation=\w{32} bytes=\d+ in_use=false retired=false key="v \\"1\\""\n$/,
    );
    expect((await daemon.cli('cache', 'list', '--name', 'other')).stdout).toBe('');
    expect((await daemon.cli('cache', 'list', '--name', 'other', '--json')).stdout).toBe('[]\n');
    expect((await daemon.cli('cache', 'invalidate', 'git/acme/shop', '--name', 'other')).status).toBe(1);
    expect((await daemon.cli('cache', 'invalidate', 'git/acme/shop', '--all')).stdout).toMatch(
      /^invalidated 1 caches; freed \d+ bytes/,
    );
  });
});

describe('a download that goes wrong leaves the folder as it was', () => {
  async function faultyDaemon(finish) {
    const socket = join(scratchFolder(), 'control.sock');
    const server = createServer((_, response) => {
      const headers = { 'content-disposition': 'attachment; filename="../site.tar.gz"', 'content-length': 8 };
      response.writeHead(200, { ...headers, 'x-dymploy-sha256': '0'.repeat(64) });
      response.write('half', () => finish(response));
    });
    await once(server.listen(socket), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { socket };
  }

  test.each([
    ['other bytes', (response) => response.end('rest'), 'SHA-256'],
    ['a lost connection', (response) => response.destroy(), 'not saved'],
  ])('%s', async (_, finish, cause) => {
    const folder = writeFiles(scratchFolder(), { old: 'mine' });
    const result = await download(await faultyDaemon(finish), folder, 'job', '-o', 'old');
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(readdirSync(folder)).toEqual(['old']);
    expect(readFileSync(join(folder, 'old'), 'utf8')).toBe('mine');
  });

  test('Ctrl-C', async () => {
    const folder = scratchFolder();
    const { socket } = await faultyDaemon(() => {});
    const command = inBackground(['artifact', 'job', '--socket', socket], { cwd: folder });
    await until('the download to begin in this folder', () => readdirSync(folder).length);
    expect(await command.stop('SIGINT')).toBe(1);
    expect(readdirSync(folder)).toEqual([]);
  });
});

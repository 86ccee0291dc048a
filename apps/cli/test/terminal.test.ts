// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what is tested
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Job } from '@dymploy/core';
import { dymploy, pseudoTerminal } from '@dymploy/testkit/cli';
import { startDaemon, type TestDaemon } from '@dymploy/testkit/daemon';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inBackground, project } from './fixtures.ts';

const NOISY = String.raw`printf '\033]0;title\007\033[2J\033[31mred\n10%%\r99%%\r\n'; echo page > page`;
const BRANCH = '日本\u009b2J\u202e語';
const withoutColours = (text) => text.replace(/\x1b\[[\d;]*m/g, '');

suiteNeeding([pseudoTerminal], 'in a terminal', () => {
  let daemon: TestDaemon;
  let job: Job;
  const shown = async (args, options = {}) =>
    (await dymploy([...args, '--socket', daemon.socket], { terminal: true, ...options })).stdout;

  beforeAll(async () => {
    daemon = await startDaemon();
    const shop = project(daemon, 'shop', NOISY, { artifact: { paths: ['page'] } });
    shop.git('push', 'origin', `HEAD:refs/heads/${BRANCH}`);
    job = await daemon.finished((await daemon.client.queue({ repo: shop.name, ref: BRANCH })).id);
  });
  afterAll(() => daemon?.stop());

  test('jobs is a coloured table, aligned whatever the script of a ref', async () => {
    const output = await shown(['jobs']);
    expect(output).toContain('\x1b[32msucceeded');
    const [header, row] = withoutColours(output).split('\r\n');
    expect(header).toMatch(/^RUN {15}RESULT {5}REF {5}COMMIT /);
    expect(row).toContain(`git/acme/shop #1  succeeded  日本語  ${job.commit.slice(0, 12)}`);
  });

  test('job draws where the time went', async () => {
    const output = stripVTControlCharacters(await shown(['job', job.id]));
    expect(output).toMatch(/^build +work +succeeded +\S+s/m);
    expect(output).toContain('█'.repeat(20));
  });

  test("a build's colours pass, and nothing else of it drives the terminal", async () => {
    const output = await shown(['logs', job.id]);
    expect(output).toContain(' \x1b[31mred\x1b[0m\r\n');
    expect(withoutColours(output)).toMatch(/^[\d:]{8} {3}99%\r$/m);
    expect(withoutColours(output)).not.toMatch(/[\x07\x1b\x9b]|\r(?!\n)/);
    expect((await daemon.cli('logs', job.id)).stdout).toMatch(
      / {3}\x1b\[31mred\x1b\[0m\n[\d:]{8} {3}10% 99%/,
    );
  });

  test.each([{ NO_COLOR: '1' }, { TERM: 'dumb' }])('%o leaves no escape at all', async (env) => {
    for (const args of [
      ['jobs'],
      ['status'],
      ['job', job.id],
      ['job', job.id, '--json'],
      ['logs', job.id, '-f'],
    ]) {
      expect(await shown(args, { env })).toMatch(/^[^\x1b\x9b\u202e]+$/);
    }
  });

  test('progress is one line that the next output erases', async () => {
    const output = await shown(['artifact', job.id, '-o', `${daemon.configPath}.tgz`]);
    expect(output).toMatch(/^\r\x1b\[Kdownloading .*\d+ B\r\x1b\[Ksaved /);
  });

  test("a followed job's progress shows in a terminal only", async () => {
    const gate = join(scratchFolder(), 'gate');
    // Progress is not replayed, so packing waits until the command is seen to follow.
    const script = `echo waiting; until [ -e ${gate} ]; do sleep 0.02; done; head -c 30000000 /dev/urandom > blob`;
    const args = [
      'queue',
      project(daemon, 'big', script, { artifact: { paths: ['blob'] } }).name,
      '--ref',
      'main',
      '-f',
    ];
    const following = inBackground([...args, '--socket', daemon.socket], { terminal: true });
    await following.printed('waiting');
    writeFileSync(gate, '');
    await following.printed('job finished');
    expect(following.output()).toMatch(/\r\x1b\[Kpack[^\r\n]*\d (B|KiB|MiB)/i);
    const piped = await daemon.cli(...args);
    expect(piped.stdout + piped.stderr).not.toContain('\x1b');
  });
});

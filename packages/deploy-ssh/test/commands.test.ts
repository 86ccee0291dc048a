import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { startEmbeddedSsh } from '@dymploy/testkit/embedded-ssh';
import { until } from '@dymploy/testkit/process';
import { findProgram, fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD, type SshdOptions, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { SshSettings } from '../src/index.ts';
import { connect, isAlive, never, pidIn, run, sha256, start, takeTurn, uniqueOwner } from './helpers.ts';

const TALK = 'echo Welcome; sh -c "printf unfinished >&2"\n';

async function talkative(options: SshdOptions) {
  const sshd = await startSshd(options);
  writeFiles(sshd.home, { '.bashrc': TALK, '.tcshrc': TALK, '.config/fish/config.fish': TALK });
  return sshd;
}

/** A server whose PATH starts with links to one program. */
function withTools(program: string, names: string[], rest = '') {
  const bin = scratchFolder('bin');
  for (const name of names) symlinkSync(findProgram(program) as string, join(bin, name));
  return talkative({ loginShell: 'bash', config: [`SetEnv PATH=${bin}${rest}`] });
}

async function embedded() {
  const home = scratchFolder('home');
  return { home, ...(await startEmbeddedSsh(home)) };
}

const applets = () => execFileSync('busybox', ['--list'], { encoding: 'utf8' }).trim().split('\n');
const debian = (name: string) => [SSHD, fromDebian([name], [name])];
const TARGETS = [
  ['tcsh', debian('tcsh'), () => talkative({ loginShell: 'tcsh' })],
  ['fish', debian('fish'), () => talkative({ loginShell: 'fish' })],
  ['bash as sh', [SSHD], () => withTools('bash', ['sh'], ':/usr/bin:/bin')],
  ['busybox alone', debian('busybox'), () => withTools('busybox', applets())],
  ['two sessions at most', [SSHD], () => talkative({ config: ['MaxSessions 2'] })],
  ['one session at most', [SSHD], () => talkative({ config: ['MaxSessions 1'] })],
  ['the embedded server', [], embedded],
] as const;

for (const [name, requirements, startTarget] of TARGETS) {
  suiteNeeding([...requirements], `commands with ${name}`, () => {
    let target: { settings: SshSettings; home: string; stop(): Promise<void> };
    beforeAll(async () => {
      target = await startTarget();
    });
    afterAll(() => target.stop());

    test('runs under sh -e in the login directory, with empty input and no word of the profile', async () => {
      const connection = await connect(target.settings);
      expect(connection.home).toBe(target.home);
      const result = await run(connection, 'pwd; cat; printf partial; echo oops >&2; (exit 7); echo no');
      expect(result).toEqual({ code: 7, stdout: `${target.home}\npartial`, stderr: 'oops\n' });
      expect(await run(connection, 'kill -9 $$')).toEqual({ code: 137, stdout: '', stderr: '' });
      expect((await run(connection, 'kill -9 0')).code).toBe(137);
      expect((await run(connection, 'if then')).code).toBe(2);
    });

    test('keeps values as text', async () => {
      const connection = await connect(target.settings);
      const value = `a'b"c $HOME \`id\` $(id) \\n !! é 日本\n}\nexit 9\n\r`;
      const env = { VALUE: value, UID: '1234', PATH: '/nowhere' };
      expect(await run(connection, 'printf %s "$VALUE$UID$PATH"', env)).toEqual({
        code: 0,
        stdout: `${value}1234/nowhere`,
        stderr: '',
      });
    });

    test('ends a step with its shell; a background child lives on and may write after the close', async () => {
      const connection = await connect(target.settings);
      const chatter = 'for n in 1 2 3 4; do echo out; echo err >&2; sleep 0.02; done';
      const child = `(until [ -e go ]; do sleep 0.05; done; ${chatter}; echo >>lived) & echo started`;
      for (let step = 0; step < 11; step++) {
        expect(await run(connection, child)).toMatchObject({ code: 0, stdout: 'started\n' });
      }
      connection.close();
      writeFiles(target.home, { go: '' });
      await until('the children', () => statSync(join(target.home, 'lived')).size === 11);
    });

    test('stops the whole group with TERM, then KILL', async () => {
      const connection = await connect(target.settings, { stopGrace: 300 });
      const step = start(
        connection,
        `trap 'echo terminated; exit' TERM
        sh -c 'trap "" TERM; echo $$ >stubborn; exec sleep 100' &
        sleep 100 & echo $! >plain; wait`,
      );
      const pids = [await pidIn(target, 'stubborn'), await pidIn(target, 'plain')];
      step.abort();
      await expect(step.done).rejects.toThrow('stopped');
      expect(pids.filter(isAlive)).toEqual([]);
      expect(step.stdout()).toBe('terminated\n');
      expect((await run(connection, 'true')).code).toBe(0);
    });

    test("ends an earlier connection's unfinished commands, and nothing else", async () => {
      const owner = uniqueOwner();
      const [earlier, other] = [
        await connect(target.settings, {}, owner),
        await connect(target.settings, {}, `${owner}2`),
      ];
      await takeTurn(earlier);
      await run(earlier, 'sleep 100 & echo $! >service');
      start(earlier, 'sleep 100 & echo $! >leftover; wait');
      const others = start(other, 'echo $$ >others; sleep 100');
      const leftover = await pidIn(target, 'leftover');
      earlier.close();
      const next = await connect(target.settings, {}, owner);
      const own = start(next, 'echo $$ >own; sleep 100');
      const spared = await Promise.all(['service', 'others', 'own'].map((file) => pidIn(target, file)));

      expect(isAlive(leftover)).toBe(true);
      expect(await takeTurn(next)).toBe(1);
      expect(isAlive(leftover)).toBe(false);
      expect(spared.filter(isAlive)).toEqual(spared);
      process.kill(spared[0] as number);
      for (const step of [others, own]) step.abort();
      await Promise.allSettled([others.done, own.done]);
    });

    test('uploads privately, and leaves nothing of a damaged file', async () => {
      const connection = await connect(target.settings);
      const bytes = randomBytes(5_000_000);
      const file = join(writeFiles(scratchFolder(), { bytes }), 'bytes');
      const folder = join(target.home, "up 'loads'/é $x");
      const path = join(folder, 'a.tar.gz');
      const progress: number[] = [];
      const request = { content: { file }, sha256: sha256(bytes), path, signal: never };
      await connection.upload({ ...request, onProgress: (sent) => progress.push(sent) });
      expect(sha256(readFileSync(path))).toBe(request.sha256);
      expect([statSync(folder).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);
      expect(progress.at(-1)).toBe(bytes.length);

      const damaged = { ...request, content: { bytes: bytes.subarray(1, 99) }, path: `${path}2` };
      await expect(connection.upload(damaged)).rejects.toThrow('SHA-256');
      expect(readdirSync(folder)).toEqual(['a.tar.gz']);
      const nothing = Buffer.alloc(0);
      await connection.upload({ ...damaged, content: { bytes: nothing }, sha256: sha256(nothing) });
      expect(existsSync(damaged.path)).toBe(true);
    });
  });
}

import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, until } from '@dymploy/testkit/process';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { startTcpProxy } from '@dymploy/testkit/tcp-proxy';
import { expect, onTestFinished, test } from 'vitest';
import { createSshMachine } from '../src/index.ts';
import {
  connect,
  isAlive,
  never,
  pidIn,
  run,
  serve,
  sha256,
  start,
  takeTurn,
  uniqueOwner,
} from './helpers.ts';

async function behindProxy() {
  const sshd = await serve();
  const proxy = await startTcpProxy(sshd.settings.port);
  onTestFinished(proxy.stop);
  return { sshd, proxy, settings: sshd.through(proxy.port) };
}

function bigUpload(home: string) {
  const bytes = randomBytes(16_000_000);
  const file = join(writeFiles(scratchFolder(), { bytes }), 'bytes');
  return { content: { file }, sha256: sha256(bytes), path: join(home, 'up/file'), signal: never };
}

suiteNeeding([SSHD], 'faults', () => {
  test('a closed port and a host that never answers are named', async () => {
    const { sshd, proxy, settings } = await behindProxy();
    await expect(connect(sshd.through(await freePort()))).rejects.toThrow(/127.0.0.1:\d+: .*refused/);
    proxy.freeze();
    await expect(connect(settings, { login: 200 })).rejects.toThrow('no answer within 200ms');

    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error('stopped')), 100);
    await expect(createSshMachine(settings).connect('x', controller.signal)).rejects.toThrow(/^stopped$/);
  });

  test('a profile that waits, or a shell that runs nothing, is named', async () => {
    const waiting = await serve({ loginShell: 'bash' });
    writeFiles(waiting.home, { '.bashrc': 'cat >/dev/null' });
    await expect(connect(waiting.settings, { shellStart: 300 })).rejects.toThrow('login profile');
    const locked = await serve({ loginShell: 'nologin' });
    await expect(connect(locked.settings)).rejects.toThrow(/did not start sh \(This account/);
  });

  test.each(['cut', 'freeze'] as const)(
    '%s in a step fails it; the next connection ends the step',
    async (fault) => {
      const { sshd, proxy, settings } = await behindProxy();
      const owner = uniqueOwner();
      const connection = await connect(settings, { silence: 2000 }, owner);
      await takeTurn(connection);
      const step = start(connection, 'echo $$ >pid; while sleep 0.05; do echo more; done');
      const pid = await pidIn(sshd, 'pid');
      proxy[fault]();
      await expect(step.done).rejects.toThrow(fault === 'cut' ? /was cut|broke/ : 'went silent for 2s');
      await expect(run(connection, 'true')).rejects.toThrow('the connection to');
      expect(await takeTurn(await connect(sshd.settings, {}, owner))).toBe(1);
      expect(isAlive(pid)).toBe(false);
    },
  );

  test("another login's commands are no leftovers, although it has the same uid and owner", async () => {
    const [[one, other], owner] = [await Promise.all([serve(), serve()]), uniqueOwner()];
    const step = start(await connect(one.settings, {}, owner), 'echo $$ >pid; sleep 100');
    const pid = await pidIn(one, 'pid');
    expect(await takeTurn(await connect(other.settings, {}, owner))).toBe(0);
    expect(isAlive(pid)).toBe(true);
    step.abort();
    await expect(step.done).rejects.toThrow('stopped');
  });

  test('a stop on a frozen connection still ends the call', async () => {
    const { sshd, proxy, settings } = await behindProxy();
    const step = start(await connect(settings, { silence: 1500 }), 'echo $$ >pid; exec sleep 100');
    const pid = await pidIn(sshd, 'pid');
    proxy.freeze();
    step.abort();
    await expect(step.done).rejects.toThrow('stopped');
    process.kill(pid);
  });

  test('a quiet step is not taken for a silent connection', async () => {
    const connection = await connect((await serve()).settings, { silence: 1500 });
    expect((await run(connection, 'sleep 2')).code).toBe(0);
  });

  test.each(['cut', 'freeze', 'stop'] as const)('%s in an upload leaves no file', async (fault) => {
    const { sshd, proxy, settings } = await behindProxy();
    const connection = await connect(settings, { silence: 2000 });
    const controller = new AbortController();
    const onProgress = () => (fault === 'stop' ? controller.abort(new Error('stopped')) : proxy[fault]());
    const upload = connection.upload({ ...bigUpload(sshd.home), onProgress, signal: controller.signal });
    await expect(upload).rejects.toThrow(fault === 'stop' ? 'stopped' : 'the connection to');
    proxy.cut();
    await until('the part to go', () => readdirSync(join(sshd.home, 'up')).length === 0);
  });

  test('a write that fails is named, and leaves no file', async () => {
    const sshd = await serve({ loginShell: 'bash' });
    writeFiles(sshd.home, { '.bashrc': "trap '' XFSZ; ulimit -f 100", taken: '' });
    const connection = await connect(sshd.settings);
    const upload = bigUpload(sshd.home);
    await expect(connection.upload(upload)).rejects.toThrow(/cannot be written \(.*too large/);
    expect(readdirSync(join(sshd.home, 'up'))).toEqual([]);
    const path = join(sshd.home, 'taken/file');
    await expect(connection.upload({ ...upload, path })).rejects.toThrow(/cannot be written \(mkdir/);
  });

  test('no script or value is in any arguments', async () => {
    const sshd = await serve();
    const word = crypto.randomUUID();
    const step = start(await connect(sshd.settings), `echo $$ >pid; sleep 100; : ${word}`, { VALUE: word });
    await pidIn(sshd, 'pid');
    const argumentsOf = (pid: string) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      } catch {
        return '';
      }
    };
    const all = readdirSync('/proc').map(argumentsOf).join();
    expect([all.includes('dymploy:'), all.includes(word)]).toEqual([true, false]);
    step.abort();
    await step.done.catch(() => {});
  });

  test('a command that is cut off on its way runs nothing', async () => {
    const { sshd, proxy, settings } = await behindProxy();
    const owner = uniqueOwner();
    const connection = await connect(settings, {}, owner);
    await takeTurn(connection);
    proxy.cutAfter(70_000);
    const step = run(connection, `echo >ran\n${'# filler\n'.repeat(12_000)}`);
    await expect(step).rejects.toThrow('the connection to');
    expect(await takeTurn(await connect(sshd.settings, {}, owner))).toBe(0);
    expect(readdirSync(sshd.home)).not.toContain('ran');
  });

  test('what cannot be passed on is refused by name', async () => {
    const connection = await connect((await serve()).settings);
    await expect(run(connection, 'true', { 'A;B': '' })).rejects.toThrow('"A;B" needs a name');
    await expect(run(connection, 'true', { A: '\0' })).rejects.toThrow('NUL');
    await expect(run(connection, '#'.repeat(140_000))).rejects.toThrow('the script is over 128');
  });

  test('much output arrives whole, from more calls at once than the server has sessions', async () => {
    const connection = await connect((await serve({ config: ['MaxSessions 3'] })).settings);
    const flood = 'yes out | head -c 3000000; yes err | head -c 3000000 >&2';
    const results = await Promise.all([1, 2, 3, 4, 5].map(() => run(connection, flood)));
    const sizes = results.map(({ code, stdout, stderr }) => [code, stdout.length, stderr.length]);
    expect(sizes).toEqual(Array(5).fill([0, 3_000_000, 3_000_000]));
  });
});

suiteNeeding([SSHD], 'jump hosts', () => {
  test('commands and uploads pass through, and a cut on the way is noticed', async () => {
    const [target, { proxy, settings: jump }] = [await serve(), await behindProxy()];
    const connection = await connect({ ...target.settings, jump });
    const upload = bigUpload(target.home);
    await connection.upload(upload);
    expect((await run(connection, 'sha256sum up/file')).stdout).toContain(upload.sha256);
    proxy.cut();
    await expect(run(connection, 'true')).rejects.toThrow(`:${jump.port}`);
  });

  test('each host key is checked, and a refusal to forward is named', async () => {
    const [{ settings }, open] = [await serve(), await serve()];
    const { host, port, user, key_file } = open.settings;
    await expect(connect({ ...settings, jump: { host, port, user, key_file } })).rejects.toThrow(
      `:${port}: its host key`,
    );
    const unknown = { ...settings, known_hosts: open.settings.known_hosts, jump: open.settings };
    await expect(connect(unknown)).rejects.toThrow(`:${settings.port}: its host key`);
    const closed = await serve({ config: ['AllowTcpForwarding no'] });
    await expect(connect({ ...settings, jump: closed.settings })).rejects.toThrow(
      'the jump host cannot reach',
    );
  });
});

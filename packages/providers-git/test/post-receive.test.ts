import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createRepository, git } from '@dymploy/testkit/git';
import { startHookReceiver } from '@dymploy/testkit/hook-receiver';
import { freePort } from '@dymploy/testkit/process';
import { findProgram, fromDebian } from '@dymploy/testkit/requirement';
import { scratchFolder, secretFile, writeFiles } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test } from 'vitest';
import { createGitProvider } from '../src/index.ts';

const HOOK = join(import.meta.dirname, '../../../examples/post-receive');
const shop = { provider: 'git', owner: 'acme', repo: 'shop' };

async function setUp(secret = 'a secret\n') {
  const root = scratchFolder();
  const repository = createRepository(join(root, 'acme/shop.git'));
  const secret_file = secretFile(secret);
  const receiver = await startHookReceiver(createGitProvider('git', { url: root, secret_file }));
  onTestFinished(receiver.stop);
  copyFileSync(HOOK, join(repository.bare, 'hooks/post-receive'));
  const configure = (...args) => git(repository.bare, 'config', ...args);
  configure('dymploy.url', receiver.url);
  configure('dymploy.secretFile', secret_file);
  const push = async (refs, env = {}) => {
    const options = { cwd: repository.work, env: { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', ...env } };
    return (await promisify(execFile)('git', ['push', 'origin', ...refs], options)).stderr;
  };
  return { repository, receiver, configure, push };
}

suiteNeeding([fromDebian(['curl', 'openssl'], ['curl', 'openssl'])], 'the post-receive hook', () => {
  test('announces each branch and tag of a push, and shows the answers', async () => {
    const { repository, receiver, push } = await setUp();
    const message = 'Say "hi" \\n 100%s 🎉\n\n$(id) [skip ci]';
    const commit = repository.commit({}, message);
    const odd = `refs/heads/#1/a'b"50%+é$(id);@`;
    repository.git('tag', '--annotate', '--message', 'One', 'v1');
    repository.git('tag', 'tree', 'HEAD^{tree}');
    const output = await push(['main', `HEAD:${odd}`, 'v1', 'tree', 'HEAD:refs/notes/x']);

    const sent = (ref) => ({ type: 'push', revision: { ...shop, ref, commit }, message });
    const refs = ['refs/heads/main', odd, 'refs/tags/v1'];
    expect(receiver.events).toMatchObject(refs.map(sent));
    for (const ref of refs) expect(output).toContain(`dymploy: ${ref}: accepted (202)`);
    expect(output).toContain('refs/tags/tree: not a commit');
    expect(new Set(receiver.ids).size).toBe(3);

    await push([':v1']);
    expect(receiver.events.at(-1)).toEqual({ type: 'delete', repository: shop, ref: 'refs/tags/v1' });
  });

  test('sends a message with control characters, under the configured name', async () => {
    const { repository, receiver, configure, push } = await setUp();
    configure('dymploy.repository', 'group/sub/site');
    repository.commit({}, 'a\tb\x1b[0m\rc');
    await push(['main']);
    expect(receiver.events).toMatchObject([
      { revision: { owner: 'group/sub', repo: 'site' }, message: 'a b [0m c' },
    ]);
  });

  test.for([
    ['a byte-order mark and CRLF', '\ufeff s3cret \r\n\r\n'],
    ['one block', 'k'.repeat(64)],
    ['over one block', 'k'.repeat(65)],
    ['bytes that pad to zero, and other scripts', '6\\%s *\nключ'],
  ])('signs with a secret of %s', async ([, secret]) => {
    const { repository, push } = await setUp(secret);
    repository.commit();
    expect(await push(['main'])).toContain('accepted (202)');
  });

  test('gives the secret to no program, in an argument or the environment', async () => {
    const { repository, push } = await setUp('very-private');
    const spies = scratchFolder();
    for (const name of ['curl', 'openssl', 'od', 'sed', 'tr']) {
      const script = `#!/bin/sh\n{ echo ${name} "$@"; env; } >>${spies}/log\nexec ${findProgram(name)} "$@"\n`;
      writeFiles(spies, { [name]: script }, 0o755);
    }
    repository.commit();
    expect(await push(['main'], { PATH: `${spies}:${process.env.PATH}` })).toContain('accepted');
    const log = readFileSync(join(spies, 'log'), 'utf8');
    expect(log).toContain('openssl dgst');
    expect(log).not.toContain('very-private');
    expect(log).not.toContain(Buffer.from('very-private').toString('hex'));
  });

  test('names what is wrong, and the push still succeeds', async () => {
    const { repository, configure, push } = await setUp();
    const pushAgain = () => repository.commit() && push(['main']);
    configure('dymploy.secretFile', secretFile('another'));
    expect(await pushAgain()).toContain('unauthorized (401)');
    configure('dymploy.url', `http://127.0.0.1:${await freePort()}/hooks/git`);
    expect(await pushAgain()).toContain('no answer');
    configure('dymploy.secretFile', join(scratchFolder(), 'gone'));
    expect(await pushAgain()).toMatch(/cannot read .*gone/);
    configure('--unset', 'dymploy.url');
    expect(await pushAgain()).toContain('git config dymploy.url');
  });

  test('waits for a silent daemon once, however many refs there are', async () => {
    const { repository, receiver, push } = await setUp();
    const impatient = readFileSync(HOOK, 'utf8').replace('REQUEST_LIMIT=10', 'REQUEST_LIMIT=1');
    writeFiles(repository.bare, { 'hooks/post-receive': impatient });
    receiver.silent = true;
    repository.commit();
    const output = await push(['main', 'HEAD:refs/heads/a', 'HEAD:refs/heads/b']);
    expect(output.match(/no answer/g)).toHaveLength(1);
    expect(receiver.events).toHaveLength(1);
  });
});

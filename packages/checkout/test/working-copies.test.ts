import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { createRepository, git } from '@dymploy/testkit/git';
import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { expect, onTestFinished, test } from 'vitest';
import { copiesOf, fromFork } from './copies.ts';
import { login, privateServer } from './server.ts';

function local() {
  const shop = createRepository();
  return { shop, ...copiesOf({ url: shop.bare }) };
}

/** Every path with its type, mode and content, outside the top `.git`. */
function listing(folder) {
  const find = `find . -path ./.git -prune -o -printf '%p %y %m %l\\n' -type f -exec cksum {} + | sort`;
  return execFileSync('sh', ['-c', find], { cwd: folder, encoding: 'utf8' });
}

test('checks out the commit that was asked for, though the branch has moved on', async () => {
  const shop = (await privateServer()).repository('acme/shop');
  const { root, job } = copiesOf(shop.remote);
  shop.push({ a: '0' });
  const commit = shop.push({ a: '1' });
  shop.push({ a: '2' });
  const umask = process.umask(0o077);
  onTestFinished(() => void process.umask(umask));

  const copy = await job(commit, { depth: 1 });
  expect(copy.folder).toBe(join(root, 'git/acme/shop'));
  expect(copy.read('a')).toBe('1');
  expect(fs.statSync(copy.at('a')).mode & 0o777).toBe(0o644);
  expect(copy.commitTime).toBe(Number(shop.git('log', '-1', '--format=%ct', commit)));
  expect(git(copy.folder, 'rev-list', 'HEAD')).toBe(commit);
  expect(git(copy.folder, 'status', '--porcelain')).toBe('');
  expect(copy.read('.git/config')).not.toContain(login.password);
  expect(await copy.defaultBranch()).toBe('refs/heads/main');

  await job(commit, { depth: 0 });
  expect(git(copy.folder, 'rev-list', '--count', 'HEAD')).toBe('2');
});

test('finds the commit through its ref on a server that gives out only tips', async () => {
  const server = await privateServer((request) => void delete request.headers['git-protocol']);
  const shop = server.repository('acme/shop');
  const commit = shop.commit({ a: '1' });
  shop.commit({ a: '2' });
  const ref = "refs/heads/#a'b50%é";
  shop.git('push', 'origin', `HEAD:${ref}`);
  expect((await copiesOf(shop.remote).job(commit, { revision: { ref }, depth: 1 })).read('a')).toBe('1');
});

test('works with SHA-256 repositories', async () => {
  const folder = writeFiles(scratchFolder(), { a: '1' });
  git(folder, 'init', '--object-format=sha256');
  git(folder, 'add', 'a');
  git(folder, 'commit', '-m', 'One');
  expect((await copiesOf({ url: folder }).job(git(folder, 'rev-parse', 'HEAD'))).read('a')).toBe('1');
});

test.each([
  'echo 9 >src/a; rm top; mkdir -p node_modules/x; echo x >node_modules/x/y; echo z >"$(printf "src/\\377")"',
  'mkdir -p ro/in; echo x >ro/in/x; chmod 555 ro/in ro src .; chmod 400 top',
  'mkfifo .gitignore src/.gitattributes; git init -q src; git init -q nested',
  'echo "* text eol=crlf" >.gitattributes; rm top',
  'rm -r src top; ln -s "$OUT" src; ln -s "$OUT/kept" top',
  'rm -r src top; echo x >src; mkdir top',
  'n=$(printf %0200d 0); mkdir $n; for i in $(seq 30); do mv $n x; mkdir $n; mv x $n; done',
  'touch .git/index.lock .git/shallow.lock .git/HEAD.lock .git/objects/pack/tmp_pack_1; for r in .git/refs/dymploy/*; do touch $r.lock; done',
  'git config core.fsmonitor "touch $OUT/ran"; git config filter.x.smudge "touch $OUT/ran"; mkdir -p .git/info; echo "* filter=x" >.git/info/attributes',
  'git update-index --skip-worktree top; echo changed >top',
  'git replace $(git rev-parse HEAD:top) $(echo other | git hash-object -w --stdin); rm top',
  'rm -rf .git; ln -s "$OUT" .git',
  'rm -rf .git; echo "gitdir: $OUT" >.git',
  'rm -rf .git/objects .git/config; ln -s "$OUT" .git/objects; ln -s "$OUT/kept" .git/config',
  'for p in .git/objects/pack/*.pack; do rm -f $p; echo junk >$p; done; rm top',
  'echo junk >.git/shallow; echo junk >.git/index',
  'here=$PWD; cd ..; rm -rf "$here"; ln -s "$OUT" "$here"',
])('the next job is clean after: %s', async (script) => {
  const { shop, job, copies, root } = local();
  const { folder } = await job(shop.push({ top: 'top\n', 'src/a': '1', 'src/b': 'b' }));
  const outside = writeFiles(scratchFolder('outside'), { kept: 'kept' });
  const before = listing(outside);
  execFileSync('sh', ['-c', script], { cwd: folder, env: { ...process.env, OUT: outside }, stdio: 'ignore' });

  const commit = shop.push({ 'src/b': 'new' });
  await job(commit);
  expect(listing(folder)).toBe(listing((await copiesOf({ url: shop.bare }).job(commit)).folder));
  expect(git(folder, 'rev-parse', 'HEAD')).toBe(commit);
  await copies.prune(0);
  expect(listing(outside)).toBe(before);
  expect(listing(root)).not.toContain('.trash/');
});

test('leaves unchanged files alone, unless the attributes changed', async () => {
  const { shop, job } = local();
  const { at, read } = await job(shop.push({ same: 'x\n' }));
  const written = fs.statSync(at('same')).mtimeMs;
  await job(shop.push({ other: '' }));
  expect(fs.statSync(at('same')).mtimeMs).toBe(written);
  await job(shop.push({ '.gitattributes': 'same eol=crlf' }));
  expect(read('same')).toBe('x\r\n');
});

test('a commit that cannot be fetched is named, and costs neither the copy nor its lock', async () => {
  const { shop, job, log } = local();
  const commit = shop.push({ a: '1' });
  await job(commit);
  await expect(job('b'.repeat(40))).rejects.toThrow(`cannot fetch ${'b'.repeat(40)} from ${shop.bare}`);
  await expect(job('--upload-pack=x')).rejects.toThrow('not a full commit id');
  await expect(job(commit, { revision: { repo: '..' } })).rejects.toThrow('not a repository name');
  fs.rmSync(shop.bare, { recursive: true });
  expect((await job(commit)).read('a')).toBe('1');
  expect(log).toEqual([]);
});

test("a fork's pull request does not touch the trusted copy", async () => {
  const { shop, job } = local();
  const trusted = await job(shop.push({ a: '1' }));
  const commit = shop.commit({ a: 'fork' });
  shop.git('push', 'origin', `HEAD:${fromFork.ref}`);
  expect((await job(commit, { revision: fromFork })).read('a')).toBe('fork');
  expect(trusted.read('a')).toBe('1');
  expect(() => git(trusted.folder, 'cat-file', '-e', commit)).toThrow();
});

test('tells what changed since a commit, fetching it if need be', async () => {
  const { shop, open } = local();
  const old = shop.push({ 'old name': 'content', same: '' });
  shop.git('mv', 'old name', 'né');
  const commit = shop.push();
  const copy = await open(commit, { depth: 1 });
  const answers = await Promise.all([old, commit, 'c'.repeat(40), '--all'].map(copy.changedSince));
  expect(answers).toEqual([['né', 'old name'], [], undefined, undefined]);
  expect(git(copy.folder, 'rev-parse', 'HEAD')).toBe(commit);
});

test('a long-lived copy drops the objects of commits that are gone', async () => {
  const { shop, job } = local();
  shop.commit();
  const commits = [];
  for (let round = 0; round < 42; round++) {
    commits.push(shop.git('commit-tree', '-m', `Round ${round}`, 'HEAD^{tree}'));
  }
  shop.git('push', 'origin', ...commits.map((commit, round) => `${commit}:refs/heads/b${round}`));
  let folder = '';
  for (const commit of commits) ({ folder } = await job(commit));
  expect(fs.readdirSync(join(folder, '.git/objects/pack')).length).toBeLessThan(10);
  expect(() => git(folder, 'cat-file', '-e', commits[0])).toThrow();
});

test('prunes old copies, but not one in use', async () => {
  const { shop, copies, open, job } = local();
  const commit = shop.push();
  const held = await open(commit);
  const [old, recent] = [
    await job(commit, { revision: fromFork }),
    await job(commit, { revision: { owner: 'a/b' } }),
  ];
  for (const { folder } of [held, old]) fs.utimesSync(join(folder, '.git/dymploy-used'), 1, 1);
  expect(await copies.prune(0)).toBe(0);
  expect(await copies.prune(14)).toBe(1);
  expect([held, old, recent].map(({ folder }) => fs.existsSync(folder))).toEqual([true, false, true]);
});

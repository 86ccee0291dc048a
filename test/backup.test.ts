import { execFileSync } from 'node:child_process';
import {
  chownSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { dymploy } from '@dymploy/testkit/cli';
import { startDymmer } from '@dymploy/testkit/dymmer';
import { until } from '@dymploy/testkit/process';
import { asRoot } from '@dymploy/testkit/requirement';
import { allowAll, forThisTest, project, scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, secretFile, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test, vi } from 'vitest';

const newFile = (name = 'backup.tar.gz') => join(scratchFolder(), name);
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const refused = (pattern) => ({ status: 1, stderr: expect.stringMatching(pattern) });

/** A configuration of its own, with no daemon behind it. */
function elsewhere() {
  const folder = scratchFolder();
  const dataDir = join(folder, 'data');
  const config = secretFile(JSON.stringify({ data_dir: dataDir, control_socket: join(folder, 'sock') }));
  return { dataDir, cli: (...args) => dymploy([...args, '--config', config]) };
}

async function ok(running) {
  const { status, stdout, stderr } = await running;
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** Restores to a new `data_dir`, and starts the daemon there with the old one gone. */
async function moveTo(daemon, file, ...flags) {
  await daemon.stop();
  rmSync(daemon.dataDir, { recursive: true });
  daemon.writeConfig({ data_dir: join(scratchFolder(), 'data') });
  const said = await ok(dymploy(['restore', file, ...flags, '--config', daemon.configPath]));
  await daemon.restart();
  return said;
}

suiteNeeding([SSHD], 'a backup of a running daemon', () => {
  test('is restored elsewhere, carries on numbering and rolls back', async () => {
    const sshd = await forThisTest(startSshd());
    const secrets = { command: ['/bin/cat', secretFile('PASSWORD=first-password\n')] };
    const daemon = await scenario({
      config: { targets: { web: { ...sshd.settings, secrets, allow: allowAll() } } },
    });
    const shop = daemon.repository();
    // No release folders, so a rollback has to upload the kept archive.
    const deploy = {
      target: 'web',
      secrets: true,
      steps: [{ run: 'tar xzf "$DYMPLOY_ARTIFACT" -C "$HOME"' }],
    };
    const manifest = project(['cat version'], { artifact: { paths: ['version'] }, deploy });
    const live = () => readFileSync(join(sshd.home, 'version'), 'utf8');
    const first = await daemon.run(shop, { ...manifest, version: 'one' });
    writeFiles(join(daemon.dataDir, 'artifacts', first.id), { 'more/é.txt': 'kept too' });
    await daemon.run(shop, { version: 'two' });
    const undeployed = await daemon.run(shop, project(['true'], { artifact: { paths: ['version'] } }));
    await ok(daemon.cli('lock', 'acme/shop', '--reason', 'a freeze'));
    const before = [await daemon.client.jobs(), await daemon.client.releases()];

    const file = newFile();
    const said = await ok(daemon.cli('backup', file));
    expect(said).toContain('(3 jobs, 2 artifacts)');
    for (const path of [
      daemon.configPath,
      sshd.settings.key_file,
      sshd.settings.known_hosts,
      secrets.command[1],
    ]) {
      expect(said).toContain(`\n  ${path}\n`);
    }
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const names = execFileSync('tar', ['tzf', file, '--quoting-style=literal'], { encoding: 'utf8' });
    expect(names).toContain(`artifacts/${first.id}/more/é.txt`);
    expect(names).not.toContain(`artifacts/${undeployed.id}`);
    expect(daemon.output()).toMatch(/msg="audit: backup" ok=true/);

    await moveTo(daemon, file);
    expect([await daemon.client.jobs(), await daemon.client.releases()]).toEqual(before);
    expect(await daemon.log(first)).toBe(first.log);
    expect(await ok(daemon.cli('status'))).toContain('a freeze');
    await until('the fingerprint', async () => (await daemon.client.status()).secrets[0].state === 'current');
    expect(
      await daemon.post({ repository: 'acme/shop', ref: undeployed.ref, commit: undeployed.commit }),
    ).toBe('200 duplicate');
    expect(live()).toBe('two');
    await ok(daemon.cli('rollback', 'acme/shop', '-f'));
    expect(live()).toBe('one');
    expect(await daemon.run(shop, { version: 'three' })).toMatchObject({ number: 5, state: 'succeeded' });
  });

  test.each([
    { flags: [], outcome: 'held', live: 'good' },
    { flags: ['--no-lock'], outcome: 'succeeded', live: 'bad' },
  ])(
    'restored with $flags, leaves a commit that was rolled back since $outcome',
    async ({ flags, outcome, live }) => {
      const sshd = await forThisTest(startSshd());
      const daemon = await scenario({
        config: { targets: { web: { ...sshd.settings, allow: allowAll() } } },
      });
      const shop = daemon.repository();
      const deploy = { target: 'web', release: { dir: 'shop' } };
      await daemon.run(shop, {
        ...project(['true'], { artifact: { paths: ['version'] }, deploy }),
        version: 'good',
      });
      const file = newFile();
      await ok(daemon.cli('backup', file));
      await daemon.run(shop, { version: 'bad' });
      await ok(daemon.cli('rollback', 'acme/shop', '-f'));

      const said = await moveTo(daemon, file, ...flags);
      expect(said.includes('unlock REPO`:\n  git/acme/shop\n')).toBe(outcome === 'held');
      const caughtUp = await daemon.finished(({ number }) => number === 2);
      expect(caughtUp.details.targets).toMatchObject([{ state: outcome }]);
      const onTarget = () => readFileSync(join(sshd.home, 'shop/current/version'), 'utf8');
      expect(onTarget()).toBe(live);
      await ok(daemon.cli('unlock', 'acme/shop'));
      await daemon.run(shop, { version: 'mended' });
      expect(onTarget()).toBe('mended');
    },
  );

  test('keeps the applications that were accepted', async () => {
    const { settings } = await forThisTest(startSshd());
    const { host, port, user, key_file, known_hosts } = settings;
    const dymmer = await forThisTest(
      startDymmer([
        {
          id: 'live',
          project_id: 'project-1',
          owner_id: 'owner-1',
          repository: { provider: 'git', owner: 'acme', name: 'shop', branches: ['main'] },
          targets: [{ name: 'web', host, port, user, ssh_key_ref: 'key', known_hosts_ref: 'hosts' }],
        },
      ]),
    );
    const control_plane = {
      ...dymmer.settings,
      ssh_keys: { key: key_file },
      known_hosts: { hosts: known_hosts },
    };
    const targets = { web: { ...settings, allow: allowAll() } };
    const daemon = await scenario({ config: { runner: { kind: 'docker' }, targets, control_plane } });
    const apps = (...args) =>
      ok(dymploy(['apps', ...args, '--config', daemon.configPath], { input: 'y\ny\ny\n' }));
    await until('the link', async () => (await daemon.client.status()).control_plane.connected);
    await apps('accept', 'live');
    const file = newFile();
    expect(await ok(daemon.cli('backup', file))).toContain(dymmer.settings.token_file);
    await moveTo(daemon, file);
    expect(JSON.parse(await apps('list'))).toMatchObject([{ accepted: true, application: { id: 'live' } }]);
  });
});

test('jobs that were unfinished never resume, and the tip is built instead', async () => {
  const daemon = await scenario();
  const shop = daemon.repository();
  const running = await daemon.jobAt(shop.push(project(['echo up; sleep 600'])));
  await daemon.printed(running, 'up');
  await daemon.jobAt(shop.push(project(['echo stale'])));
  const tip = await daemon.jobAt(shop.push(project(['echo newest'])));
  const file = newFile();
  await ok(daemon.cli('backup', file));

  expect(await moveTo(daemon, file)).toContain('will not resume:\n  git/acme/shop #1\n  git/acme/shop #2\n');
  expect(await daemon.finished(({ number }) => number === 4)).toMatchObject({
    commit: tip.commit,
    state: 'succeeded',
  });
  expect((await daemon.client.jobs()).map(({ state }) => state)).toEqual([
    'succeeded',
    'aborted',
    'aborted',
    'interrupted',
  ]);
  expect(await daemon.log(running)).toMatch(/\nup\njob finished: interrupted/);
});

test('backups taken under a stream of pushes each hold one moment', async () => {
  const daemon = await scenario({
    config: { runner: { kind: 'dryrun' }, webhook_rate_per_minute: 0, webhook_rate_per_ip_per_minute: 0 },
  });
  daemon.repository().push();
  let pushing = true;
  const stream = (async () => {
    while (pushing) await daemon.client.queue({ repo: 'acme/shop', ref: 'main' });
  })();
  const files = [newFile(), newFile()];
  const said = await Promise.all(files.map((file) => ok(daemon.cli('backup', file))));
  pushing = false;
  await stream;
  for (const [index, file] of files.entries()) {
    const { cli } = elsewhere();
    await ok(cli('restore', file));
    const jobs = Number(/\((\d+) job/.exec(said[index])[1]);
    const list = secretFile('[{"name":"git/acme/shop","number":1}]');
    expect(await ok(cli('import', list))).toBe(`git/acme/shop: the next run is #${jobs + 1}\n`);
  }
});

test('a killed daemon is backed up from its files, and no file is ever replaced', async () => {
  const daemon = await scenario();
  const job = await daemon.run(daemon.repository(), project(['true']));
  await daemon.stop('SIGKILL');
  const backup = (path) => dymploy(['backup', path, '--config', daemon.configPath]);
  const file = newFile();
  await ok(backup(file));
  const bytes = readFileSync(file);
  expect(await backup(file)).toMatchObject(refused(/already exists/));
  symlinkSync('absent', `${file}.link`);
  expect(await backup(`${file}.link`)).toMatchObject(refused(/already exists/));
  expect(await backup(join(file, '../no/folder'))).toMatchObject(refused(/was not saved/));
  expect(await daemon.cli('backup', newFile())).toMatchObject(refused(/no daemon/));
  expect(await elsewhere().cli('backup', newFile())).toMatchObject(refused(/nothing to back up/));
  expect(await dymploy(['restore', file, '--config', daemon.configPath])).toMatchObject(
    refused(/never replaces/),
  );

  // A file that cannot be read breaks the stream off half-way.
  await daemon.restart();
  symlinkSync('loop', join(daemon.dataDir, 'state/secrets/loop'));
  expect(await backup(`${file}.2`)).toMatchObject(refused(/was not saved|ELOOP/));
  expect(readdirSync(dirname(file)).sort()).toEqual(['backup.tar.gz', 'backup.tar.gz.link']);
  expect(readFileSync(file)).toEqual(bytes);

  await moveTo(daemon, file);
  expect(await daemon.log(job)).toBe(job.log);
});

async function smallBackup() {
  const { cli } = elsewhere();
  const file = newFile();
  await ok(cli('import', secretFile('[{"name":"git/acme/shop","number":7}]')));
  await ok(cli('backup', file));
  return file;
}

test('a damaged, foreign or newer backup is refused by name, and restores nothing', async () => {
  const file = await smallBackup();
  const bytes = readFileSync(file);
  const holding = (content) => join(writeFiles(scratchFolder(), { file: content }), 'file');
  const repacked = (change, ...more) => {
    const folder = scratchFolder();
    execFileSync('tar', ['xzf', file, '-C', folder]);
    change(folder);
    return holding(
      execFileSync('tar', ['czP', '-C', folder, 'dymploy-backup.json', ...more, 'state/jobs.db']),
    );
  };
  const newerDatabase = (folder) => {
    const database = readFileSync(join(folder, 'state/jobs.db'));
    database.writeUInt32BE(99, 60);
    writeFiles(folder, { 'state/jobs.db': database });
  };
  const secondMember = bytes.indexOf(bytes.subarray(0, 4), 1);
  const cases = [
    [holding(bytes.subarray(0, -4)), /damaged, cut short/],
    [holding(bytes.subarray(0, secondMember)), /cut short/],
    [holding(bytes.map((byte, at) => (at === bytes.length - 6 ? byte ^ 1 : byte))), /damaged/],
    [holding('notes'), /no backup/],
    [repacked(newerDatabase), /file: state\/jobs.db was written by a newer dymploy \(format 99/],
    [repacked((folder) => writeFiles(folder, { 'dymploy-backup.json': '{"format":2}' })), /newer dymploy/],
    [
      repacked((folder) => writeFiles(folder, { x: '' }), '--transform=s,^x,logs/../../x,', 'x'),
      /no part of a backup/,
    ],
    [repacked((folder) => symlinkSync('..', join(folder, 'state/up')), 'state/up'), /no part of a backup/],
  ];
  const { cli, dataDir } = elsewhere();
  for (const [path, message] of cases) {
    expect(await cli('restore', path)).toMatchObject(refused(message));
    expect(readdirSync(dataDir)).toEqual([]);
  }
  writeFiles(dataDir, { '.restoring-cut/state/jobs.db': '', 'logs/other': '' });
  await ok(cli('restore', file));
  expect(readdirSync(dataDir).sort()).toEqual(['logs', 'state']);

  newerDatabase(dataDir);
  for (const args of [['serve'], ['backup', newFile()]]) {
    expect(await cli(...args)).toMatchObject(refused(/jobs.db was written by a newer dymploy/));
  }
});

suiteNeeding([asRoot('giving files to another user')], 'root', () => {
  test('leaves what it restores or imports to the owner of data_dir', async () => {
    const list = secretFile('[{"name":"git/acme/shop","number":7}]');
    for (const args of [
      ['restore', await smallBackup()],
      ['import', list],
    ]) {
      const { cli, dataDir } = elsewhere();
      chownSync(writeFiles(dataDir, { note: '' }), 4321, 4321);
      await ok(cli(...args));
      const made = readdirSync(dataDir, { recursive: true }).filter((name) => name !== 'note');
      expect(new Set(made.map((name) => statSync(join(dataDir, name)).uid))).toEqual(new Set([4321]));
    }
  });
});

test('import raises run numbers, with or without a daemon, and never lowers one', async () => {
  const daemon = await scenario();
  const shop = daemon.repository();
  const list = (...jobs) => secretFile(`\ufeff${JSON.stringify(jobs, null, 2)}\n`.replaceAll('\n', '\r\n'));
  const job = (name, number) => ({
    id: '019b7a3c51e0-4fa1c09e2b',
    name,
    number,
    kind: 'docker',
    state: 'failed',
  });
  const run = (file) => dymploy(['import', file, '--config', daemon.configPath]);

  expect(
    await ok(run(list(job('git/acme/shop', 9), job('git/Acme/Shop', 41), job('git/acme/blog', 3)))),
  ).toBe('git/acme/blog: the next run is #4\ngit/Acme/Shop: the next run is #42\n');
  expect((await daemon.run(shop, project(['true']))).number).toBe(42);
  expect(await ok(run(list(job('git/acme/shop', 5))))).toContain('#43');
  expect(await ok(run(secretFile('null\n')))).toContain('nothing changes');
  for (const number of [0, 1.5, '7', 1e10, undefined]) {
    expect(await run(list(job('git/acme/shop', 900), job('git/acme/shop', number)))).toMatchObject(
      refused(/job 2 has no valid/),
    );
  }
  for (const text of ['no jobs\n', '', '{}', '[null]', '[{"name":"shop","number":1}]']) {
    expect(await run(secretFile(text))).toMatchObject(refused(/jobs --json --limit 0/));
  }
  await expect(daemon.client.raiseRunNumber({ name: 'shop', number: 1 })).rejects.toThrow(
    'provider/owner/repo',
  );

  await daemon.stop();
  await ok(run(list(job('git/acme/shop', 99))));
  await daemon.restart();
  expect((await daemon.run(shop, { file: 'changed' })).number).toBe(100);
});

test("after an import, the first start builds what was committed since the old program's last build", async () => {
  const daemon = await scenario({ config: { runner: { kind: 'dryrun' } } });
  await daemon.stop();
  const shop = daemon.repository('shop', { hook: false });
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [tag, days] of Object.entries({ built: 3, misdated: -30 })) {
    vi.stubEnv('GIT_COMMITTER_DATE', daysAgo(days));
    shop.git('push', 'origin', `${shop.commit()}:refs/tags/${tag}`);
  }
  vi.stubEnv('GIT_COMMITTER_DATE', daysAgo(1));
  const missed = shop.push();
  const jobs = [
    { number: 9, kind: 'secrets', created_at: daysAgo(0) },
    { number: 8, kind: 'docker', created_at: daysAgo(0), retry_of: '019b7a3c51e0-4fa1c09e2b' },
    { number: 7, kind: 'docker', created_at: daysAgo(2) },
    { number: 6, kind: 'docker', created_at: daysAgo(4) },
  ].map((job) => ({ name: shop.name, ...job }));
  await ok(dymploy(['import', secretFile(JSON.stringify(jobs)), '--config', daemon.configPath]));
  await daemon.restart();
  await daemon.jobAt(missed);
  expect(await daemon.client.jobs()).toMatchObject([{ number: 10, ref: 'refs/heads/main' }]);
});

test('after an import, the old tags of a repository that was left unbuilt for months stay unbuilt', async () => {
  const daemon = await scenario({ config: { runner: { kind: 'dryrun' } } });
  await daemon.stop();
  const shop = daemon.repository('shop', { hook: false });
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const days of [90, 30, 8]) {
    vi.stubEnv('GIT_COMMITTER_DATE', daysAgo(days));
    shop.git('push', 'origin', `${shop.commit()}:refs/tags/v${100 - days}`);
  }
  vi.unstubAllEnvs();
  const missed = shop.push();
  const jobs = [{ name: shop.name, number: 7, kind: 'docker', created_at: daysAgo(100) }];
  await ok(dymploy(['import', secretFile(JSON.stringify(jobs)), '--config', daemon.configPath]));
  await daemon.restart();
  await daemon.jobAt(missed);
  expect(await daemon.client.jobs()).toMatchObject([{ ref: 'refs/heads/main' }]);
  expect(daemon.output()).toMatch(/v92.*dymploy queue|dymploy queue.*v92/);
});

test("import leaves the Go program's database as it is", async () => {
  const { cli, dataDir } = elsewhere();
  const database = join(writeFiles(dataDir, { 'state/jobs.db': '' }), 'state/jobs.db');
  writeFileSync(database, 'x'.repeat(8192));
  expect(await cli('import', secretFile('[{"name":"a/b/c","number":1}]'))).toMatchObject(
    refused(/move it away/),
  );
  expect([readFileSync(database, 'utf8').length, existsSync(`${database}-wal`)]).toEqual([8192, false]);
});

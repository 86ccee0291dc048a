import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { loadConfig } from '@dymploy/config';
import { sha256Of } from '@dymploy/core';
import { findEngine } from '@dymploy/engine/server-tools';
import { unitText } from '@dymploy/scaffold';
import { dymploy, pseudoTerminal } from '@dymploy/testkit/cli';
import { freePort } from '@dymploy/testkit/process';
import { scenario } from '@dymploy/testkit/scenario';
import { scratchFolder, secretFile, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD, type Sshd, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inBackground } from './fixtures.ts';

const GITEA = '--forge gitea --forge-url https://git.example.test --repository acme/shop';
const PUBLIC = '--public-url https://ci.example.test';

/** A place for an installation that belongs to the user who runs the tests. */
function server() {
  const folder = scratchFolder('server');
  const configPath = join(folder, 'config.yaml');
  const words = (line) => [...line.split(' ').filter(Boolean), '--config', configPath];
  const place = `--user ${userInfo().username} --data-dir ${folder}/data --no-unit`;
  return {
    folder,
    words,
    place,
    run: (line) => dymploy(words(line)),
    setUp: (flags = `${GITEA} ${PUBLIC}`, env = {}) => dymploy(words(`setup ${flags} ${place}`), { env }),
    config: () => loadConfig(configPath),
    files: () => readdirSync(folder, { recursive: true }).sort(),
  };
}

const refusal = (text) => ({ status: 1, stderr: expect.stringContaining(text) });
const token = () => `--token-file ${secretFile('\ufeffabc123\r\n')}`;
const appKey = () =>
  secretFile(
    generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' }),
  );

test.each([
  ['github', token, 'Payload URL'],
  ['github', () => `--app-id 12 --app-key-file ${appKey()}`, 'Commit statuses (write)'],
  ['gitea', () => `--forge-url https://git.example.test ${token()} --dashboard`, 'ALLOWED_HOST_LIST'],
  ['forgejo', () => '--forge-url https://git.example.test', 'type Forgejo'],
  ['gitlab', token, 'Secret token'],
  ['bitbucket', token, 'Repository push'],
  ['sourcehut', () => '', 'createGitWebhook'],
  ['git', () => '--forge-url /srv/git', 'post-receive'],
])(
  'setup for %s writes a configuration that it can load, and says what to enter',
  async (kind, more, words) => {
    const { setUp, config } = server();
    const owner = { sourcehut: '~acme', gitlab: 'acme/web' }[kind] ?? 'acme';
    const { status, stdout, stderr } = await setUp(
      `--forge ${kind} --repository ${owner}/shop ${PUBLIC} ${more()}`,
    );
    expect(status, stderr).toBe(0);
    expect(stdout).toContain(`https://ci.example.test/hooks/${kind}`);
    expect(stdout).toContain(words);
    expect(config().policy).toMatchObject([
      { provider: kind, owner, repositories: ['shop'], branches: ['main'] },
    ]);
    const { secret_file, token_file, private_key_file, report_status } = config().webhooks[kind];
    for (const path of [secret_file, token_file, private_key_file, config().api?.token_file].filter(
      Boolean,
    )) {
      expect(statSync(path).mode & 0o777).toBe(0o600);
      expect(stdout).not.toContain(readFileSync(path, 'utf8').trim());
    }
    if (token_file) expect(readFileSync(token_file, 'utf8')).toBe('abc123\n');
    expect(report_status).toBe(Boolean(token_file ?? private_key_file));
  },
);

test.each([
  ['--forge gitea', 'no terminal to ask in, so give --repository, --public-url'],
  [`--forge gitea --repository acme/shop ${PUBLIC}`, 'so give --forge-url'],
  [`--forge svn --repository acme/shop ${PUBLIC}`, '--forge: must be one of github'],
  [`--forge github --repository shop ${PUBLIC}`, '--repository: must be owner/repo'],
  [`${GITEA} --public-url ci.example.test`, '--public-url: must start with https://'],
  [`${GITEA.replace('https', 'http')} ${PUBLIC}`, '--forge-url: plain http is only allowed'],
  [`${GITEA} ${PUBLIC} --app-id 1`, '--app-id does not go with'],
  [`${GITEA} ${PUBLIC} --token-file /missing`, 'cannot read /missing'],
])('setup %s is refused, and writes nothing', async (flags, message) => {
  const { setUp, files } = server();
  expect(await setUp(flags)).toMatchObject(refusal(message));
  expect(files()).toEqual([]);
});

test('setup overwrites nothing, and undoes its work if the result does not load', async () => {
  const { folder, setUp, files } = server();
  writeFiles(folder, { 'config.d/old.yaml': 'listen: ":1"' });
  expect(await setUp()).toMatchObject(refusal('nothing was changed'));
  expect(files()).toEqual(['config.d', 'config.d/old.yaml']);
  writeFiles(folder, { 'secrets/gitea-webhook-secret': 'old' });
  expect(await setUp()).toMatchObject(refusal('gitea-webhook-secret already exists'));
  writeFiles(folder, { 'config.yaml': '' });
  expect(await setUp()).toMatchObject(refusal('config.yaml already exists'));
});

const REMOTE = 'tcp://127.0.0.1:2376';
const CONTEXT = sha256Of('remote');

test.each([
  [
    'DOCKER_CERT_PATH',
    (home) => ({ DOCKER_HOST: REMOTE, DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: `${home}/certs` }),
    'certs',
  ],
  ['DOCKER_TLS_VERIFY', () => ({ DOCKER_HOST: REMOTE, DOCKER_TLS_VERIFY: '1' }), '.docker'],
  ['DOCKER_CONTEXT', () => ({ DOCKER_CONTEXT: 'remote' }), `.docker/contexts/tls/${CONTEXT}/docker`],
])(
  'the service reaches the engine of %s with nothing from the home of who set it up',
  async (_, env, certificates) => {
    const { setUp, folder } = server();
    const HOME = writeFiles(scratchFolder('home'), {
      [`.docker/contexts/meta/${CONTEXT}/meta.json`]: JSON.stringify({
        Endpoints: { docker: { Host: REMOTE } },
      }),
      ...Object.fromEntries(['ca', 'cert', 'key'].map((name) => [`${certificates}/${name}.pem`, name])),
    });
    const { status, stderr } = await setUp(undefined, {
      HOME,
      DOCKER_HOST: '',
      DOCKER_CONFIG: '',
      ...env(HOME),
    });
    expect(status, stderr).toBe(0);
    rmSync(HOME, { recursive: true });
    const { url, tls } = await findEngine(parseEnv(readFileSync(join(folder, 'environment'), 'utf8')));
    expect([url, ...Object.values(tls).map(String)]).toEqual([REMOTE, 'ca', 'cert', 'key']);
    expect(statSync(join(folder, 'secrets/docker/key.pem')).mode & 0o777).toBe(0o600);
  },
);

test('an environment file that is there is kept if it chooses an engine, and is not passed over otherwise', async () => {
  const { setUp, folder } = server();
  writeFiles(folder, { environment: 'TZ=UTC\n' });
  expect(await setUp(undefined, { DOCKER_HOST: REMOTE })).toMatchObject(
    refusal('environment already exists'),
  );
  writeFiles(folder, { environment: 'DOCKER_CONTEXT=own\n' });
  expect((await setUp(undefined, { DOCKER_HOST: REMOTE })).status).toBe(0);
});

test("the unit's reload fails with the reason when the daemon refuses, and passes otherwise", async () => {
  const daemon = await scenario();
  const unit = unitText({
    command: ['dymploy'],
    configPath: daemon.configPath,
    dataDir: '/data',
    user: 'ci',
  });
  const [program, ...words] = /^ExecReload=(.*)$/m.exec(unit)[1].split(' ');
  expect(program).toBe('dymploy');
  expect((await dymploy(words)).stdout).toContain('configuration reloaded');
  chmodSync(loadConfig(daemon.configPath).webhooks.git.secret_file, 0o644);
  expect(await dymploy(words)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/the old configuration stays: .*chmod/),
  });
});

suiteNeeding([SSHD, pseudoTerminal], 'with an SSH server', () => {
  let sshd: Sshd;
  let address: string;
  let fingerprint: string;
  beforeAll(async () => {
    sshd = await startSshd();
    address = `--host 127.0.0.1 --port ${sshd.settings.port} --user deploy`;
    fingerprint = /SHA256:\S+/.exec(
      String(execFileSync('ssh-keygen', ['-lf', sshd.settings.known_hosts])),
    )[0];
  });
  afterAll(() => sshd?.stop());

  async function converse(words, dialogue) {
    const command = inBackground(words, { terminal: true });
    for (const [question, keys] of dialogue) {
      await command.printed(question);
      command.child.stdin.write(keys);
    }
    return { status: await command.exited, printed: command.printed };
  }

  test('target add makes a key that OpenSSH accepts, by the line that it prints', async () => {
    const { setUp, run, config } = server();
    await setUp();
    const line = `target add web ${address} --fingerprint ${fingerprint} --tag v* --approval`;
    const { stdout, stderr } = await run(line);
    expect(stdout, stderr).toContain('note: add this to the policy too');
    const { key_file, known_hosts, port, ...rest } = config().targets.web;
    expect(rest).toMatchObject({
      approval: true,
      allow: [{ provider: 'gitea', repositories: ['shop'], branches: [], tags: ['v*'] }],
    });
    appendFileSync(sshd.authorizedKeys, `${/'(restrict .*)'/.exec(stdout)[1]}\n`);
    const strict = ['-F', 'none', '-o', `UserKnownHostsFile=${known_hosts}`, '-o', 'BatchMode=yes'];
    expect(
      String(
        execFileSync('ssh', [...strict, '-i', key_file, '-p', String(port), 'deploy@127.0.0.1', 'echo in']),
      ),
    ).toBe('in\n');
    expect(await run(line)).toMatchObject(refusal('already a target web'));
  });

  test('target add trusts no host blindly, and a refusal writes nothing', async () => {
    const { setUp, run, files, words } = server();
    await setUp();
    const before = files();
    const cases = [
      [`web ${address}`, 'give what it prints as --fingerprint'],
      [`web ${address} --fingerprint SHA256:${'A'.repeat(43)}`, `${fingerprint}, which is not --fingerprint`],
      [`web --host 127.0.0.1 --port ${await freePort()} --user deploy`, 'the connection was refused'],
      ['web --host me@127.0.0.1 --user deploy', '--host: must be'],
      ['web', 'so give --host, --user'],
      [`../web ${address}`, 'NAME: '],
      [`web ${address} --repository github/acme/shop`, 'one of these providers: gitea'],
    ];
    for (const [line, message] of cases)
      expect(await run(`target add ${line}`)).toMatchObject(refusal(message));
    for (const key of ['\r', '\x03']) {
      expect((await converse(words(`target add web ${address}`), [['Is it the same?', key]])).status).toBe(1);
    }
    expect(files()).toEqual(before);
  });

  test('both ask in a terminal, and ask again after a bad answer', async () => {
    const { words, place, config } = server();
    const setup = await converse(words(`setup ${place}`), [
      ['Where is your code?', '\x1b[B\r'],
      ["The forge's address", 'https://git.example.test\r'],
      ['The repository to build', 'acme\r'],
      ['must be owner/repo', '/shop\r'],
      ['The branch to build', '\r'],
      ['An access token', 'abc123\r'],
      ['Where the forge reaches', 'http://10.0.0.2:9000\r'],
      ['dashboard', '\r'],
    ]);
    expect(setup.status).toBe(0);
    expect(config()).toMatchObject({ listen: ':9000', policy: [{ provider: 'gitea', branches: ['main'] }] });
    await setup.printed(readFileSync(config().webhooks.gitea.secret_file, 'utf8').trim());

    const added = await converse(words('target add web'), [
      ['name or address', '127.0.0.1\r'],
      ['SSH port', `${sshd.settings.port}\r`],
      ['to log in as', 'deploy\r'],
      ['The repository that', '\r'],
      ['The branch that', '\r'],
      [fingerprint, ''],
      ['Is it the same?', 'y'],
    ]);
    expect(added.status).toBe(0);
    expect(config().targets.web).toMatchObject({ port: sshd.settings.port, allow: [{ branches: ['main'] }] });
  });

  test('setup for a forge over SSH confirms its host key, and prints a key for it', async () => {
    const { setUp, config } = server();
    const flags = `--forge git --forge-url ssh://deploy@127.0.0.1:${sshd.settings.port}/srv --repository acme/shop ${PUBLIC}`;
    expect(await setUp(flags)).toMatchObject(refusal('--fingerprint'));
    expect((await setUp(`${flags} --fingerprint ${fingerprint}`)).stdout).toContain('ssh-ed25519 ');
    expect(readFileSync(config().webhooks.git.known_hosts, 'utf8')).toContain(sshd.hostKeys[0]);
  });
});

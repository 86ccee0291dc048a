import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { appendFileSync, chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startEmbeddedSsh } from '@dymploy/testkit/embedded-ssh';
import { scratchFolder, secretFile } from '@dymploy/testkit/scratch';
import { SSHD, type Sshd, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { checkSshFiles, createSshMachine, generateKey, scanHostKey } from '../src/index.ts';
import { encode } from '../src/wire.ts';
import { connect, never } from './helpers.ts';

const keygen = (...args: string[]) => execFileSync('ssh-keygen', args, { encoding: 'utf8', stdio: 'pipe' });

function newKey(...args: string[]) {
  const path = join(scratchFolder(), 'key');
  keygen('-q', '-N', '', '-f', path, ...args);
  return path;
}

suiteNeeding([SSHD], 'keys', () => {
  let sshd: Sshd;
  beforeAll(async () => {
    sshd = await startSshd({ hostKeyTypes: ['ed25519', 'ecdsa', 'rsa'] });
  });
  afterAll(() => sshd.stop());
  const line = (key?: string) => `[127.0.0.1]:${sshd.settings.port} ${key}\n`;
  const withHosts = (text: string) => ({ ...sshd.settings, known_hosts: secretFile(text) });
  const logsIn = async (settings: Sshd['settings']) => expect((await connect(settings)).home).toBe(sshd.home);

  test.each([0, 1, 2])('a hashed entry for host key %i alone is enough', async (index) => {
    const settings = withHosts(line(sshd.hostKeys[index]));
    keygen('-H', '-f', settings.known_hosts);
    expect(readFileSync(settings.known_hosts, 'utf8')).toMatch(/^\|1\|/);
    await logsIn(settings);
  });

  test('an unknown, changed or revoked host key is refused', async () => {
    const [own, ecdsa] = sshd.hostKeys;
    const { publicKey } = await generateKey('');
    await expect(connect(withHosts(`127.0.0.1 ${own}`))).rejects.toThrow(/SHA256:.* is not in .*ssh-keyscan/);
    await expect(connect(withHosts(`\n${line(publicKey)}`))).rejects.toThrow(/differs from the one at .*:2:/);
    const revoked = `${line(own)}@revoked * ${own}\n`;
    await expect(connect(withHosts(revoked))).rejects.toThrow(/revoked at .*:2/);
    await logsIn(withHosts(revoked + line(ecdsa)));
  });

  test('files are read again at each connection', async () => {
    const settings = withHosts('');
    const machine = createSshMachine(settings);
    await expect(machine.connect('x', never)).rejects.toThrow('is not in');
    const scanned = await scanHostKey(settings);
    writeFileSync(settings.known_hosts, scanned.knownHostsLine);
    expect(keygen('-l', '-f', settings.known_hosts)).toContain(`${scanned.fingerprint} `);
    expect(scanned.type).toBe('ssh-ed25519');
    (await machine.connect('x', never)).close();
  });

  test.each([
    '-t ecdsa',
    '-t ecdsa -m PEM',
    '-t ecdsa -b 384 -m PKCS8',
    '-t rsa -b 2048',
    '-t rsa -b 2048 -m PEM',
    '-t rsa -b 2048 -m PKCS8',
  ])('a key made with %s logs in, also with CRLF and a byte-order mark', async (flags) => {
    const path = newKey(...flags.split(' '));
    appendFileSync(sshd.authorizedKeys, readFileSync(`${path}.pub`));
    const saved = `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}\r\n`;
    await logsIn({ ...sshd.settings, key_file: secretFile(saved) });
  });

  test('Ed25519 as PKCS#8 logs in, once it is authorized', async () => {
    const { privateKey, publicKey } = generateKeyPairSync('ed25519');
    const key_file = secretFile(`${privateKey.export({ format: 'pem', type: 'pkcs8' })}`);
    await expect(connect({ ...sshd.settings, key_file })).rejects.toThrow(
      `does not accept ${key_file} for deploy`,
    );
    const point = Buffer.from(`${publicKey.export({ format: 'jwk' }).x}`, 'base64url');
    appendFileSync(sshd.authorizedKeys, `ssh-ed25519 ${encode('ssh-ed25519', point).toString('base64')}\n`);
    await logsIn({ ...sshd.settings, key_file });
  });

  test('OpenSSH reads generated keys', async () => {
    for (let length = 1; length <= 8; length++) {
      const { privateKey, publicKey } = await generateKey('c'.repeat(length));
      expect(keygen('-y', '-f', secretFile(privateKey)).trim()).toBe(publicKey);
    }
  });

  test('an unusable file is named, with the way out', async () => {
    const check = (files: object) => expect(checkSshFiles({ ...sshd.settings, ...files })).rejects;
    for (const format of ['RFC4716', 'PEM', 'PKCS8']) {
      await check({ key_file: newKey('-t', 'ecdsa', '-m', format, '-N', 'a phrase') }).toThrow(
        'has a passphrase',
      );
    }
    await check({ key_file: secretFile(`${sshd.hostKeys[0]}`) }).toThrow('is a public key');
    await check({ key_file: secretFile('hello') }).toThrow('ssh-keygen -t ed25519');
    const open = secretFile('hello');
    chmodSync(open, 0o644);
    await check({ jump: { ...sshd.settings, key_file: open } }).toThrow(`chmod 600 ${open}`);
    await check({ known_hosts: `${open}.missing` }).toThrow('.missing: there is no such file');
    await check({ known_hosts: secretFile(`# hosts\n${sshd.hostKeys[0]}`) }).toThrow(':2 is not a host key');
    await expect(checkSshFiles(sshd.settings)).resolves.toBeUndefined();
  });
});

test('the embedded server takes no key but its own', async () => {
  const { settings, stop } = await startEmbeddedSsh(scratchFolder());
  onTestFinished(stop);
  const key_file = secretFile((await generateKey('')).privateKey);
  await expect(connect({ ...settings, key_file })).rejects.toThrow('does not accept');
});

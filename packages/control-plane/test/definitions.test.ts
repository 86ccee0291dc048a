import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createResolver } from '../src/apps/addresses.ts';
import { digestOf, sourceOf } from '../src/apps/application.ts';
import { createLocalCheck } from '../src/apps/local-check.ts';
import { InvalidSnapshot, readSnapshot } from '../src/apps/snapshot.ts';
import { application, configWith, destination } from './harness.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const snapshot = (applications, more) => ({
  schema_version: 1,
  builder_id: 'b1',
  revision: 'r',
  applications,
  ...more,
});
const read = (app) => readSnapshot(snapshot([app]), 'b1').applications[0];

describe('the digest', () => {
  test('is that of these exact bytes', () => {
    const app = {
      unknown: true,
      targets: [{ addresses: ['::1'], user: null, name: 'web' }],
      repository: {
        tags: [],
        name: 'n',
        branches: ['b', '<é&\u2028\u2029>\n\ud800'],
        owner: 'o',
        provider: 'git',
      },
      owner_id: 'o1',
      project_id: 'p1',
      id: 'a',
    };
    const bytes = [
      '{"id":"a","project_id":"p1","owner_id":"o1","environment":"",',
      '"repository":{"provider":"git","owner":"o","name":"n",',
      '"branches":["b","\\u003cé\\u0026\\u2028\\u2029\\u003e\\n\ufffd"],"tags":[],"installation_ids":null},',
      '"targets":[{"name":"web","host_id":"","host":"","port":0,"user":"","upload_dir":"",',
      '"ssh_key_ref":"","known_hosts_ref":"","secrets_ref":""}]}',
    ];
    expect(digestOf(read(app))).toBe(sha256(bytes.join('')));
    expect(sourceOf({ url: 'wss://d.test/builders/websocket', builder_id: 'b1' })).toBe(
      sha256('wss://d.test/builders/websocket|b1'),
    );
  });

  test('differs exactly when the branches do, and survives storage', () => {
    const branches = fc.option(
      fc.array(fc.constantFrom('a', 'b', '<', '\\u003c', '","', ''), { maxLength: 2 }),
    );
    const property = fc.property(branches, branches, (...lists) => {
      const [one, other] = lists.map((branches) => read(application('a', { repository: { branches } })));
      const isSame = digestOf(one) === digestOf(JSON.parse(JSON.stringify(other)));
      expect(isSame).toBe(JSON.stringify(lists[0]) === JSON.stringify(lists[1]));
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});

describe('a snapshot', () => {
  test.each([
    [snapshot([], { schema_version: 2 }), 'schema_version'],
    [snapshot([], { builder_id: 'other' }), 'builder_id'],
    [snapshot(null), 'not an array'],
    [snapshot(Array.from({ length: 1001 }, (_, index) => application(`a${index}`))), 'at most 1000'],
    [snapshot([application('a', { targets: Array(20_001).fill({}) })]), 'over 20000 targets'],
    [snapshot([application(), application()]), 'same id'],
    [snapshot([application('a'), application('b', { owner_id: '' })]), 'applications[1].owner_id is empty'],
    [snapshot([application('a', { targets: [{ port: '22' }] })]), 'targets[0].port is not an integer'],
  ])('is rejected whole (%#)', (value, cause) => {
    expect(() => readSnapshot(value, 'b1')).toThrow(cause);
  });

  test('with any JSON in any field is rejected, or reads the same a second time', () => {
    const field = fc.constantFrom('id', 'environment', 'targets', 'repository');
    const property = fc.property(field, fc.jsonValue(), (key, value) => {
      let app;
      try {
        app = read({ ...application(), [key]: value });
      } catch (error) {
        return error instanceof InvalidSnapshot;
      }
      return JSON.stringify(read(app)) === JSON.stringify(app);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});

describe('the local check', () => {
  const check = (targets, config = configWith()) =>
    createLocalCheck(
      config,
      createResolver(),
      60_000,
    )(read(application('a', { targets: targets.map(destination) })));

  test.each([
    {},
    { port: 22, upload_dir: 'dymploy-uploads' },
    { host: 'web.test', addresses: ['127.0.0.9', '127.0.0.1'] },
    { name: 'vault', secrets_ref: 'env' },
  ])('passes %j', async (target) => {
    expect(await check([target])).toBe('');
  });

  test.each([
    [[{ name: 'constructor' }], 'no such entry'],
    [[{ name: 'site' }], 'bucket'],
    [[{}, {}], 'listed twice'],
    [[{ host: 'web.test' }], 'host is "web.test" in Dymmer and "127.0.0.1" here'],
    [[{ host: 'web.test', addresses: ['127.0.0.9'] }], 'share no address'],
    [[{ port: 2222 }], 'port is 2222'],
    [[{ user: 'root' }], 'user is "root"'],
    [[{ upload_dir: '/etc' }], 'upload_dir'],
    [[{ ssh_key_ref: 'hosts' }], 'control_plane.ssh_keys must map "hosts" to /keys/id'],
    [[{ known_hosts_ref: '' }], 'control_plane.known_hosts'],
    [[{ secrets_ref: 'env' }], 'none here'],
    [[{ name: 'vault' }], 'none in Dymmer'],
    [[{ name: 'vault', secrets_ref: 'other' }], 'control_plane.secrets must map "other" to vault'],
  ])('fails %j', async (targets, cause) => {
    expect(await check(targets)).toContain(cause);
  });

  test('needs a runner that isolates builds', async () => {
    const on = (kind) => check([{}], configWith({}, { runner: { kind } }));
    expect([await on('docker'), await on('kubernetes')]).toEqual(['', '']);
    for (const kind of ['host', 'clone', 'dryrun', 'a-plugin'])
      expect(await on(kind)).toBe(`runner.kind is ${kind}, and must be docker or kubernetes`);
  });

  test('takes an IPv6 address in any spelling', async () => {
    const config = configWith();
    config.targets.web.host = '::1';
    expect(await check([{ host: 'web.test', addresses: ['0:0:0:0:0:0:0:0001'] }], config)).toBe('');
  });
});

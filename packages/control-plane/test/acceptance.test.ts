import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { silentLogger } from '@dymploy/core';
import { writeFiles } from '@dymploy/testkit/scratch';
import { describe, expect, test } from 'vitest';
import { openControlPlane, withLocalApps } from '../src/index.ts';
import { application, configWith, destination, openTestPlane, PUSH } from './harness.ts';

const isAccepted = async (dymmer) => (await dymmer.command('status', 'shop')).data.accepted;
const vault = { targets: [destination({ name: 'vault', secrets_ref: 'env' })] };

describe('an acceptance', () => {
  test('and a revocation count from the next request, and each is audited once', async () => {
    const { dymmer, plane, local, audits } = await openTestPlane({ accept: [] });
    expect(await plane.status()).toEqual({ connected: true, awaiting_acceptance: ['shop'] });
    expect(await isAccepted(dymmer)).toBe(false);
    await local.accept('shop');
    expect(await isAccepted(dymmer)).toBe(true);
    await local.revoke('shop');
    expect(await isAccepted(dymmer)).toBe(false);
    expect((await plane.status()).awaiting_acceptance).toEqual([]);
    expect(audits).toMatchObject([
      { action: 'app accepted', user: 'operator', app: 'shop', repo: 'git/acme/shop' },
      { action: 'app revoked', user: 'operator', app: 'shop' },
    ]);
  });

  test('outlives a new revision and new addresses, but no other change, even one that is undone', async () => {
    const { dymmer, audits } = await openTestPlane();
    await dymmer.define([application('shop', { targets: [destination({ addresses: ['127.0.0.2'] })] })]);
    expect(await isAccepted(dymmer)).toBe(true);
    await dymmer.define([application('shop', { environment: 'live' })]);
    await dymmer.define([application()]);
    expect(await isAccepted(dymmer)).toBe(false);
    expect(audits.at(-1)).toMatchObject({ action: 'app acceptance ended', user: undefined });
  });

  test('is refused if the definition changes while the user reads it', async () => {
    const { dymmer, local } = await openTestPlane({ accept: [] });
    const accepting = local.accept('shop', () => dymmer.define([application('shop', vault)]));
    await expect(accepting).rejects.toThrow('has just changed');
    expect(await isAccepted(dymmer)).toBe(false);
  });

  test('holds for one URL and builder only', async () => {
    const { config } = await openTestPlane();
    const other = { ...config, control_plane: { ...config.control_plane, builder_id: 'other' } };
    expect(await withLocalApps(other, (apps) => apps.list())).toEqual([]);
  });

  test('of an unknown or unfit application is an error', async () => {
    const apps = [application('shop', { targets: [destination({ user: 'root' })] })];
    const { local } = await openTestPlane({ apps, accept: [] });
    await expect(local.accept('shop')).rejects.toThrow('does not fit this server: target "web": user');
    await expect(local.accept('other')).rejects.toThrow('no application "other"');
    await expect(local.revoke('other')).rejects.toThrow('no application "other"');
  });
});

describe('the database', () => {
  test('is not made by the apps commands', async () => {
    const config = configWith();
    expect(await withLocalApps(config, (apps) => apps.list())).toEqual([]);
    expect(existsSync(join(config.data_dir, 'state'))).toBe(false);
  });

  test('of another program is refused by name, and left as it is', async () => {
    const config = configWith();
    const content = 'not ours '.repeat(1000);
    const path = join(
      writeFiles(config.data_dir, { 'state/controlplane.db': content }),
      'state/controlplane.db',
    );
    await expect(openControlPlane({ config, host: {} })).rejects.toThrow(`${path} is not a database of this`);
    await expect(withLocalApps(config, (apps) => apps.list())).rejects.toThrow(path);
    expect(readFileSync(path, 'utf8')).toBe(content);
  });
});

describe('a push', () => {
  test('belongs to the one accepted application that matches, connected or not', async () => {
    const apps = [application('shop', { repository: { installation_ids: [7] } }), application('unaccepted')];
    const { dymmer, plane, local } = await openTestPlane({ apps });
    await dymmer.stop();
    const push = { ...PUSH, owner: 'ACME', installation: 7 };
    const { digest } = (await local.list())[0];
    expect(await plane.claimPush(push, 'd1')).toMatchObject({
      allowedTargets: ['web'],
      origin: {
        app: 'shop',
        owner: 'o1',
        project: 'p1',
        definition: digest,
        trigger: 'webhook',
        request: 'hook:d1',
      },
    });
    expect((await plane.claimPush({ ...push, ref: 'refs/tags/v1' })).origin).toMatchObject({
      request: undefined,
    });
    const misses = [
      { repo: 'other' },
      { ref: 'refs/heads/v1' },
      { installation: 8 },
      { installation: undefined },
      { pullRequest: { number: 1, base: 'main', fork: false } },
    ];
    for (const miss of misses) expect(await plane.claimPush({ ...push, ...miss })).toEqual({});
  });

  test('that several match belongs to none, and is kept only from the targets of a revoked one', async () => {
    const apps = [
      application('a'),
      application('b'),
      application('c', { targets: [destination(), ...vault.targets] }),
    ];
    const { plane, local } = await openTestPlane({ apps, accept: ['a', 'b', 'c'] });
    expect(await plane.claimPush(PUSH)).toEqual({});
    await local.revoke('c');
    expect(await plane.claimPush(PUSH)).toEqual({ allowedTargets: ['web', 'site'] });
  });

  test("stays away from a revoked application's targets when Dymmer's address changes", async () => {
    const { config, local } = await openTestPlane();
    await local.revoke('shop');
    const control_plane = { ...config.control_plane, url: 'wss://127.0.0.1:1/builders/websocket' };
    const moved = await openControlPlane({
      config: { ...config, control_plane },
      host: {},
      logger: silentLogger,
    });
    expect(await moved.claimPush(PUSH).finally(moved.close)).toEqual({ allowedTargets: ['vault', 'site'] });
  });

  test("is kept from a revoked application's targets until the operator says otherwise", async () => {
    const { dymmer, plane, local } = await openTestPlane();
    await local.revoke('shop');
    expect(await plane.claimPush(PUSH)).toEqual({ allowedTargets: ['vault', 'site'] });
    expect(await plane.claimPush({ ...PUSH, ref: 'refs/heads/next' })).toEqual({});
    await local.accept('shop');
    expect((await plane.claimPush(PUSH)).allowedTargets).toEqual(['web']);

    await local.revoke('shop');
    await dymmer.define([]);
    expect(await plane.claimPush(PUSH)).toEqual({ allowedTargets: ['vault', 'site'] });
    expect(await local.list()).toMatchObject([{ revoked: true, local_error: 'Dymmer no longer defines it' }]);
    await local.revoke('shop', true);
    expect(await plane.claimPush(PUSH)).toEqual({});
  });
});

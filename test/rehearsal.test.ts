import { join } from 'node:path';
import { dymploy, startDymploy } from '@dymploy/testkit/cli';
import { DOCKER } from '@dymploy/testkit/docker';
import { POSTGRES } from '@dymploy/testkit/docker-postgres';
import { copyNodePostgres } from '@dymploy/testkit/examples';
import { git } from '@dymploy/testkit/git';
import { until } from '@dymploy/testkit/process';
import { REHEARSAL, startRehearsal } from '@dymploy/testkit/rehearsal';
import { forThisTest } from '@dymploy/testkit/scenario';
import { writeFiles } from '@dymploy/testkit/scratch';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, onTestFinished, test } from 'vitest';

suiteNeeding([DOCKER, POSTGRES, REHEARSAL], 'examples/rehearsal', () => {
  test('goes as its README says', { timeout: 900_000 }, async () => {
    const server = await forThisTest(startRehearsal());
    const env = { DYMPLOY_CONFIG: join(server.state, 'config.yaml') };
    const daemon = startDymploy(['serve'], { env });
    onTestFinished(() => daemon.stop());
    await until('the daemon', async () => (await fetch(`${server.url}/healthz`)).ok);

    const shop = join(server.state, 'shop');
    const served = async () => JSON.parse(await server.run('curl -fsS localhost:4000'));
    async function push(number, files = {}) {
      git(writeFiles(shop, files), 'add', '-A');
      git(shop, 'commit', '-m', 'Change');
      git(shop, 'push', 'origin', 'main');
      const { stdout, stderr } = await dymploy(['logs', '-f', `git/acme/shop#${number}`], { env });
      return { revision: git(shop, 'rev-parse', 'HEAD'), log: stdout + stderr };
    }

    await copyNodePostgres(shop);
    const first = await push(1);
    expect(first.log).toContain('job finished: succeeded');
    const { revision, visits } = await served();
    expect(revision).toBe(first.revision);

    const broken = await push(2, { 'src/server.js': 'process.exit(1);\n' });
    expect(broken.log).toMatch(/job finished: failed.*6/);
    expect((await served()).revision).toBe(first.revision);

    git(shop, 'checkout', first.revision, '--', 'src');
    const second = await push(3);
    expect((await served()).revision, second.log).toBe(second.revision);
    expect(await dymploy(['rollback', 'git/acme/shop', '-f'], { env })).toMatchObject({ status: 0 });
    const last = await served();
    expect([last.revision, last.visits > visits]).toEqual([first.revision, true]);

    const privileges = (await server.run('sudo -n -l')).match(/^ +\(.*/gm).map((line) => line.trim());
    expect(privileges).toEqual(['(root) NOPASSWD: /usr/sbin/service shop restart']);
  });
});

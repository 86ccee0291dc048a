import { appendFileSync, chmodSync } from 'node:fs';
import { createRepository } from '@dymploy/testkit/git';
import { INSTALLED, PRIVATE_SYSTEM, startPrivateSystem } from '@dymploy/testkit/private-system';
import { freePort, until } from '@dymploy/testkit/process';
import { forThisTest } from '@dymploy/testkit/scenario';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';

const as = (user) =>
  `setpriv --reuid ${user} --regid "$(id -g ${user})" --init-groups env HOME=/var/lib/dymploy TMPDIR=/tmp`;

async function freshSystem() {
  const system = await forThisTest(startPrivateSystem());
  system.sh('rm -rf /etc/dymploy /var/lib/dymploy /etc/systemd/system/dymploy.service; userdel dymploy');
  const setup = `dymploy setup --forge git --forge-url /var/git --repository acme/shop --public-url http://127.0.0.1:${await freePort()}`;
  const said = (script) => {
    const { status, stdout, stderr } = system.sh(script);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  return { ...system, setup, said };
}

suiteNeeding([PRIVATE_SYSTEM, SSHD], 'as root', () => {
  test("what root makes, under any umask, works for the daemon's own user", async () => {
    const { setup, said, sh, start } = await freshSystem();
    const sshd = await forThisTest(startSshd());
    expect(said(`umask 077; ${setup}`)).toContain('systemctl enable --now dymploy');
    const added =
      said(`umask 077; dymploy target add web --host 127.0.0.1 --port ${sshd.settings.port} --user deploy \\
      --fingerprint "$(ssh-keygen -lf ${sshd.settings.known_hosts})"`);
    appendFileSync(sshd.authorizedKeys, `${/'(restrict .*)'/.exec(added)[1]}\n`);
    expect(
      said('cd /etc/dymploy; stat -c "%U %a" config.yaml config.d/* secrets/* keys/web.key /var/lib/dymploy'),
    ).toBe('root 644\nroot 644\ndymploy 600\ndymploy 600\ndymploy 750\n');

    const shop = createRepository();
    shop.push();
    chmodSync(shop.bare, 0o755);
    said(`mkdir -p /var/git/acme; cp -R ${shop.bare} /var/git/acme/shop.git; chown -R dymploy /var/git
      echo 'runner: {kind: host}' > /etc/dymploy/config.d/runner.yaml; install -d -o dymploy -m 750 /run/dymploy`);
    const execStart = said("sed -n 's/^ExecStart=//p' /etc/systemd/system/dymploy.service");
    const daemon = await forThisTest(Promise.resolve(start(`exec ${as('dymploy')} ${execStart}`)));
    await until('the daemon', () => daemon.output().includes('is ready') || daemon.child.exitCode !== null);
    expect(said('dymploy status')).toContain('running');
    expect(said('dymploy doctor')).toMatch(/checking as dymploy[\s\S]*daemon: is running[\s\S]* 0 failed/);

    // Root could still read this key, and the daemon could not.
    said('chown root /etc/dymploy/keys/web.key');
    const sick = sh('dymploy doctor');
    expect(sick).toMatchObject({ status: 1, stdout: expect.stringMatching(/failed +targets.web.key_file/) });
    said(`${/fix: (chown .*?), and/.exec(sick.stdout)[1]}; dymploy doctor`);

    const asNobody = (words) => sh(`${as('nobody')} ${INSTALLED.join(' ')} ${words}`);
    expect(asNobody('explain acme/shop --ref main').stdout).toContain('web: deploys');
    expect(asNobody('status').stderr).toContain("as the daemon's user or as root");
    for (const words of ['doctor', 'target add other']) expect(asNobody(words).stderr).toContain('with sudo');
  });

  test('a setup that fails takes its user back', async () => {
    const { setup, sh, said } = await freshSystem();
    said('mkdir -m 700 /var/closed; ln -s /opt/dymploy/apps/cli/bin/run.js /var/closed/dymploy');
    expect(sh(`/opt/node /var/closed/${setup}`).stderr).toMatch(/dymploy cannot run .* nothing was changed/);
    expect(
      sh('getent passwd dymploy || getent group dymploy || ls /etc/dymploy /var/lib/dymploy || true').stdout,
    ).toBe('');
  });

  test('doctor finds a full disk', async () => {
    const { setup, sh, said } = await freshSystem();
    said(`${setup}; mount -t tmpfs -o size=10m,uid=dymploy tmpfs /var/lib/dymploy`);
    expect(sh('dymploy doctor').stdout).toMatch(/failed +disk: 10.0 MiB free.*\n +fix: free some space/);
  });
});

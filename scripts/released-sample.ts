// Stores a short history with this version, for test/released-formats.test.ts to open with every later one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dymploy } from '@dymploy/testkit/cli';
import { startDaemon } from '@dymploy/testkit/daemon';
import { until } from '@dymploy/testkit/process';
import { project } from '@dymploy/testkit/project';
import { SAMPLE_APPLICATION, sampleConfig, startSampleDymmer } from '@dymploy/testkit/released-sample';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { runScript } from '@dymploy/testkit/script';
import { startSshd } from '@dymploy/testkit/sshd';

const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const base = fileURLToPath(new URL(`../test/released/${version}`, import.meta.url));

await runScript(async (defer) => {
  const [sshd, dymmer] = await Promise.all([startSshd(), startSampleDymmer()]);
  const daemon = await startDaemon({ config: sampleConfig(sshd, dymmer) });
  for (const service of [sshd, dymmer, daemon]) defer(() => service.stop());
  const cli = async (...args: string[]) => {
    const { status, stderr } = await dymploy([...args, '--config', daemon.configPath], {
      input: 'y\n'.repeat(3),
    });
    assert.equal(status, 0, stderr);
  };
  const shop = daemon.repository();
  async function run(files: Record<string, string>): Promise<void> {
    const commit = shop.push(files);
    await daemon.finished((job) => job.commit === commit);
  }
  await until('the link', async () => (await daemon.client.status()).control_plane?.connected);
  await cli('apps', 'accept', SAMPLE_APPLICATION.id);
  const deploy = { target: 'web', secrets: true, steps: [{ run: 'tar xzf "$DYMPLOY_ARTIFACT" -C "$HOME"' }] };
  await run({
    ...project(['test $(cat version) != bad'], { artifact: { paths: ['version'] }, deploy }),
    version: 'one',
  });
  await run({ version: 'two' });
  await run({ version: 'bad' });
  await cli('lock', 'acme/shop', '--reason', 'a freeze');
  await run({ version: 'held' });
  const backup = join(scratchFolder(), 'backup.tar.gz');
  await cli('backup', backup);
  copyWithoutPaths(backup, `${base}.tar.gz`);
  const jobs = await daemon.client.jobs();
  const logs = await Promise.all(jobs.map(({ id }) => daemon.client.logs(id, { limit: 1000 })));
  writeFileSync(
    `${base}.json`,
    `${JSON.stringify({ jobs, logs, releases: await daemon.client.releases() })}\n`,
  );
});

/** A backup lists this machine's configuration files. */
function copyWithoutPaths(from: string, to: string): void {
  const cwd = scratchFolder();
  const names = execFileSync('tar', ['xvzf', from], { cwd, encoding: 'utf8' });
  const index = join(cwd, 'dymploy-backup.json');
  writeFileSync(index, JSON.stringify({ ...JSON.parse(readFileSync(index, 'utf8')), beside: [] }));
  execFileSync('tar', ['czf', to, '--numeric-owner', '--no-recursion', '-T', '-'], { cwd, input: names });
}

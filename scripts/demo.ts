// The main job from end to end, on this machine alone: git push, build, pack, deploy over SSH, fetch the page.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { EXECUTABLE } from '@dymploy/testkit/cli';
import buildCli from '@dymploy/testkit/cli-setup';
import { startDaemon, type TestDaemon } from '@dymploy/testkit/daemon';
import { prepareDocker, TEST_IMAGE } from '@dymploy/testkit/docker';
import { startEmbeddedSsh } from '@dymploy/testkit/embedded-ssh';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { runScript } from '@dymploy/testkit/script';

const say = (text: string) => console.log(`\n==> ${text}`);

await runScript(async (defer) => {
  await buildCli();
  const engine = process.argv.includes('--host')
    ? '--host was given'
    : await prepareDocker({ install: false });
  if (typeof engine === 'string') say(`Building with the host runner, as plain processes: ${engine}`);
  else {
    defer(() => engine.stop());
    say(`Building in Docker, on the image ${TEST_IMAGE}`);
  }

  const home = scratchFolder('target');
  const target = await startEmbeddedSsh(home);
  defer(() => target.stop());
  const allow = [{ provider: 'git', owner: 'acme', repositories: ['site'], branches: ['main'] }];
  const daemon = await startDaemon({
    config: {
      runner: { kind: typeof engine === 'string' ? 'host' : 'docker' },
      policy: allow,
      targets: { web: { ...target.settings, allow } },
    },
  });
  defer(() => daemon.stop());
  say(`The daemon listens on ${daemon.url}; its SSH target on port ${target.settings.port}`);

  say('git push');
  await pushSite(daemon);
  say('dymploy logs -f git/acme/site#1');
  await show(daemon, 'logs', '-f', '--exit-status', 'git/acme/site#1');
  say('dymploy job git/acme/site#1');
  await show(daemon, 'job', 'git/acme/site#1');

  const page = join(home, 'www/site/current/index.html');
  const web = createServer(async (_, response) => response.end(await readFile(page))).listen(0, '127.0.0.1');
  defer(() => web.close().closeAllConnections());
  await once(web, 'listening');
  const url = `http://127.0.0.1:${(web.address() as AddressInfo).port}/`;
  say(`GET ${url}`);
  console.log(await (await fetch(url)).text());
});

async function pushSite(daemon: TestDaemon): Promise<void> {
  const site = daemon.repository('site');
  cpSync(new URL('../examples/site', import.meta.url), site.work, { recursive: true });
  const manifest = join(site.work, 'dymploy.yaml');
  writeFileSync(manifest, readFileSync(manifest, 'utf8').replace('busybox:1', TEST_IMAGE));
  site.commit({}, 'Add the site');
  const { stderr } = await promisify(execFile)('git', ['push', 'origin', 'main'], { cwd: site.work });
  console.log(stderr.trimEnd());
}

async function show({ socket }: TestDaemon, ...args: string[]): Promise<void> {
  const [status] = await once(
    spawn(process.execPath, [EXECUTABLE, ...args, '--socket', socket], { stdio: 'inherit' }),
    'exit',
  );
  if (status !== 0) throw new Error(`dymploy ${args[0]} exited with status ${status}`);
}

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '@dymploy/core';
import { git } from '@dymploy/testkit/git';
import { scratchFolder } from '@dymploy/testkit/scratch';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import type { Benchmark } from '../bench.ts';
import { copySmallFiles, filesIn } from '../inputs.ts';
import { inTurn } from '../measure.ts';
import { DOCKER_COMMAND, dockerRun, sharedSsh, shell } from '../programs.ts';
import { faster } from '../report.ts';
import { allow, IN_DOCKER, manifest, phasesOf, startRig } from '../rig.ts';

const BUILD = [
  'test -s version',
  'mkdir dist',
  'test -d vendor',
  'cp version dist/version',
  'echo "<h1>$(cat version)</h1>" >dist/index.html',
  'grep -q h1 dist/index.html',
  'ls vendor/* >dist/packages.txt',
  'sort -o dist/packages.txt dist/packages.txt',
  'sha256sum dist/index.html >dist/sums',
  'sha256sum -c dist/sums',
];
const DEPLOY = [
  'mkdir -p "app/$DYMPLOY_COMMIT"',
  'tar xzf "$DYMPLOY_ARTIFACT" -C "app/$DYMPLOY_COMMIT"',
  'echo PORT=4000 >"app/$DYMPLOY_COMMIT/dist/.env"',
  'ln -sfn "$DYMPLOY_COMMIT" app/current',
  'touch app/restart',
];
const CHECK = 'test -s app/current/dist/index.html';

export const pushToLive: Benchmark = {
  needs: [...DOCKER_COMMAND, SSHD],
  async run(bench) {
    const sshd = await bench.keep(startSshd());
    const rig = await startRig(bench, {
      ...IN_DOCKER,
      targets: { web: { ...sshd.settings, allow: allow() } },
    });
    const shop = rig.repository();
    const count = copySmallFiles(join(shop.work, 'vendor'), { bytes: 20e6 });
    const deploy = { target: 'web', steps: DEPLOY.map((run) => ({ run })), check: { run: CHECK } };
    shop.push(manifest(BUILD, { artifact: { paths: ['dist', 'vendor'] }, deploy }));
    const clone = scratchFolder('clone');
    git(clone, 'clone', shop.bare, '.');
    const connection = await sharedSsh(bench, sshd);

    function assertLive(version: string): void {
      const live = join(sshd.home, 'app/current');
      assert.equal(readFileSync(join(live, 'dist/index.html'), 'utf8'), `<h1>${version}</h1>\n`);
      assert.equal(filesIn(join(live, 'vendor')).length, count);
    }

    let note = '';
    const { ours, peer } = await inTurn(bench, {
      async ours(round) {
        const run = await rig.build(shop, { version: `ours ${round}` });
        assertLive(`ours ${round}`);
        note = `${count} files; ${phasesOf(run)}`;
        return run.time;
      },
      async peer(round) {
        const commit = shop.push({ version: `peer ${round}` });
        const { time } = await shell(script(commit, connection.ssh), { cwd: clone });
        await connection.stop();
        assertLive(`peer ${round}`);
        return time;
      },
    });
    bench.report({ work: 'Push to live', ours, peer: ['a script', peer], goal: faster(3), note });
  },
};

function script(commit: string, ssh: string): string {
  const variables = `DYMPLOY_COMMIT=${commit} DYMPLOY_ARTIFACT=dist.tar.gz`;
  return [
    `git fetch -q; git checkout -qf ${commit}; git clean -qfdx`,
    ...BUILD.map((step) => dockerRun(step, '-u "$(id -u)" -v "$PWD:/work" -w /work')),
    'tar czf dist.tar.gz dist vendor',
    `${ssh} 'cat >dist.tar.gz' <dist.tar.gz`,
    ...[...DEPLOY, CHECK].map((step) => `${ssh} ${shellQuote(`${variables}; ${step}`)}`),
  ].join('\n');
}

import assert from 'node:assert/strict';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import type { Bench, Benchmark } from '../bench.ts';
import { randomFile } from '../inputs.ts';
import { inTurn } from '../measure.ts';
import { sharedSsh, shell } from '../programs.ts';
import { atMost, atMostTimes } from '../report.ts';
import { allow, manifest, phasesOf, spanOf, startRig } from '../rig.ts';

export const upload: Benchmark = {
  needs: [SSHD],
  async run(bench) {
    const { sshd, file, deploy } = await setUp(bench, 1);
    const { ssh } = await sharedSsh(bench, sshd);
    const { output: digest } = await shell(`sha256sum <${file}`);
    const { ours, peer } = await inTurn(bench, {
      ours: async () => spanOf((await deploy()).job, 'upload'),
      async peer() {
        const { time, output } = await shell(`${ssh} 'cat >file && sha256sum <file' <${file}`);
        assert.equal(output, digest);
        await shell('rm file', { cwd: sshd.home });
        return time;
      },
    });
    bench.report({
      work: 'Upload 200 MB',
      ours,
      peer: ['ssh, cat and sha256sum', peer],
      goal: atMostTimes(1),
    });
  },
};

export const largeArtifact: Benchmark = {
  needs: [SSHD],
  async run(bench) {
    const { rig, deploy } = await setUp(bench, 10);
    const { result, slowest } = await rig.probing(deploy);
    const work = 'Peak memory, packing and deploying 2 GB';
    bench.report({ work, ours: rig.peakMemory(), unit: 'MB', goal: atMost(200), note: phasesOf(result) });
    bench.report({ work: 'Slowest /healthz meanwhile', ours: slowest });
  },
};

/** A job that deploys some copies of 200 MB of random bytes. */
async function setUp(bench: Bench, copies: number) {
  const file = randomFile(200);
  const sshd = await bench.keep(startSshd());
  const rig = await startRig(bench, { targets: { web: { ...sshd.settings, allow: allow() } } });
  const shop = rig.repository();
  const files = manifest([`mkdir dist; for n in $(seq ${copies}); do ln ${file} dist/$n; done`], {
    artifact: { paths: ['dist'] },
    deploy: { target: 'web', steps: [{ run: `test "$(wc -c <"$DYMPLOY_ARTIFACT")" -gt ${copies * 200e6}` }] },
  });
  return { sshd, rig, file, deploy: () => rig.build(shop, files) };
}

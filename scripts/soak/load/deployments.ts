import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import type { Breach, Soak } from '../part.ts';
import { startRig } from '../rig.ts';
import { liveCommit, site, sshTarget, uploadsLeft } from '../site.ts';
import { mustSucceed } from '../verdicts.ts';
import { checkFlatness, type Usage, usageOf } from './usage.ts';

/** Whole jobs, from git to SSH, which hold the pipes and sockets that a dry run never opens. */
export async function deployments(soak: Soak): Promise<void> {
  soak.needs(SSHD);
  const sshd = await soak.use(startSshd());
  const rig = await startRig(soak, { config: { targets: { web: sshTarget(sshd.settings) } } });
  const shop = rig.repository('shop');
  const breaches: Breach[] = [];
  const samples: Usage[] = [];
  for (let count = 1; count <= soak.sizes.deployments; count++) {
    const job = await rig.run(shop, site('shop'));
    breaches.push(
      mustSucceed(job) || (liveCommit(sshd, 'shop') !== job.commit && `#${job.number} is not live`),
    );
    if (count % (soak.sizes.deployments / 10) === 0) samples.push(usageOf(rig));
  }
  soak.check(`${breaches.length} deployments in a row each went live`, [...breaches, ...uploadsLeft(sshd)]);
  checkFlatness(soak, samples);
}

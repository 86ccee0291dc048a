import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { formatBytes, MIB } from '@dymploy/core';
import { git } from '@dymploy/testkit/git';
import { SSHD, startSshd } from '@dymploy/testkit/sshd';
import type { Soak } from '../part.ts';
import { startRig } from '../rig.ts';
import { liveCommit, site, sshTarget } from '../site.ts';
import type { Sizes } from '../sizes.ts';
import { mustSucceed } from '../verdicts.ts';
import { usageOf } from './usage.ts';

const LINE = 'x'.repeat(99);

/** One job of the usual size, then one with ten times its log, commits, files and artifact. */
export async function tenfold(soak: Soak): Promise<void> {
  soak.needs(SSHD);
  const { usual } = soak.sizes;
  const sshd = await soak.use(startSshd());
  const rig = await startRig(soak, {
    config: { queue: { log_max_bytes: 0 }, targets: { web: sshTarget(sshd.settings) } },
  });

  async function deploy(name: string, times: number) {
    const size = Object.fromEntries(
      Object.entries(usual).map(([key, value]) => [key, value * times]),
    ) as typeof usual;
    const lines = Math.ceil(size.logBytes / (LINE.length + 1));
    const build = `yes ${LINE} | head -n ${lines}; head -c ${size.artifactBytes} /dev/urandom >out/data; mv src out`;
    const repository = rig.repository(name);
    const commit = await importHistory(repository.bare, size, site(name, { build })['dymploy.yaml']);
    const job = await rig.run({ name: repository.name, push: () => commit });
    const live = join(sshd.home, name, 'current');
    const logged = job.log.filter((line) => line === LINE).length;
    const what = `${size.commits} commits, ${size.files} files, ${formatBytes(size.logBytes)} of log and a ${formatBytes(size.artifactBytes)} artifact`;
    soak.check(`${what} arrive whole`, [
      mustSucceed(job) ||
        (liveCommit(sshd, name) !== commit && 'it is not live') ||
        (statSync(join(live, 'data')).size !== size.artifactBytes && 'the large file is cut short') ||
        (readdirSync(join(live, 'src')).length !== size.files && 'files are missing'),
      logged !== lines && `the log has ${logged} of ${lines} lines`,
    ]);
    return usageOf(rig);
  }

  const small = await deploy('usual', 1);
  const large = await deploy('large', 10);
  soak.check('ten times the size takes at most 100 MiB more memory, and leaves no more files open', [
    large.peakMemory > small.peakMemory + 100 * MIB && 'memory grew',
    large.files > small.files + 4 && `${large.files - small.files} more files are open`,
  ]);
  soak.note(`peak memory ${formatBytes(small.peakMemory)}, then ${formatBytes(large.peakMemory)}`);
}

async function importHistory(bare: string, { commits, files }: Sizes['usual'], manifest: string) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const file = (path: string, text: string) => `M 644 inline ${path}\n${data(text)}`;
  const commit = (changes: string) =>
    `commit refs/heads/main\ncommitter dymploy tests <tests@example.test> now\n${data('Change')}${changes}`;
  const sources = Array.from({ length: files }, (_, index) => file(`src/${index}`, `${index}\n`.repeat(200)));
  const later = Array.from({ length: commits - 1 }, (_, index) => commit(file('serial', `${index}`)));
  const importing = promisify(execFile)('git', ['fast-import', '--quiet', '--date-format=now'], {
    cwd: bare,
  });
  importing.child.stdin?.end(commit(file('dymploy.yaml', manifest) + sources.join('')) + later.join(''));
  await importing;
  return git(bare, 'rev-parse', 'main');
}

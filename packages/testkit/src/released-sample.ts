// The set-up with which each release's sample is stored, and opened again.
import { startDymmer } from './dymmer.ts';
import { allowAll } from './project.ts';
import { secretFile } from './scratch.ts';
import type { Sshd } from './sshd.ts';

export const SAMPLE_APPLICATION = {
  id: 'blog',
  project_id: 'project-1',
  owner_id: 'owner-1',
  repository: { provider: 'git', owner: 'acme', name: 'blog', branches: ['main'] },
  targets: [],
};

/** An acceptance holds for one address and builder. The port is below those that other tests take. */
export function startSampleDymmer() {
  return startDymmer([SAMPLE_APPLICATION], {
    port: 10_987,
    builder_id: '00000000-0000-4000-8000-000000000001',
  });
}

export function sampleConfig(sshd: Sshd, dymmer: { settings: object }) {
  const secrets = { command: ['/bin/cat', secretFile('PASSWORD=first-password\n')] };
  return {
    runner: { kind: 'docker' },
    // The sample only gets older.
    queue: { keep_days: 0 },
    artifact_keep_days: 0,
    targets: { web: { ...sshd.settings, secrets, allow: allowAll() } },
    control_plane: dymmer.settings,
  };
}

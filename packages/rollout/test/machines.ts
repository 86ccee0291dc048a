import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '@dymploy/testkit/process';
import { secretFile } from '@dymploy/testkit/scratch';
import { SSHD, type Sshd, startSshd } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { machineTarget, openSite } from './site.ts';

export const SECRETS = 'TOKEN=first-secret-value\n';

/** A suite on two OpenSSH servers: `web` is reached directly, and `api` through `web` as a jump host. */
export function onMachines(name: string, body: (open: () => ReturnType<typeof openOn>) => void): void {
  suiteNeeding([SSHD], name, () => {
    let servers: Sshd[] = [];
    beforeAll(async () => {
      servers = await Promise.all([startSshd(), startSshd()]);
    });
    afterAll(() => Promise.all(servers.map((server) => server.stop())));
    body(() => openOn(servers));
  });
}

async function openOn([direct, behind]: Sshd[]) {
  const site = await openSite();
  onTestFinished(site.close);
  const secretsFile = secretFile(SECRETS);
  const uploadDir = join(site.root, 'uploads');
  const shared = { upload_dir: uploadDir, secrets: { command: ['/bin/cat', secretsFile], timeout: 20_000 } };
  const settings = { web: direct.settings, api: { ...behind.settings, jump: direct.settings } };
  const configure = (name: string, more = {}) => {
    site.targets[name] = machineTarget(settings[name] ?? settings.web, { ...shared, ...more });
  };
  for (const name of ['web', 'api']) configure(name);
  return {
    ...site,
    direct,
    secretsFile,
    configure,
    uploads: () => (existsSync(uploadDir) ? readdirSync(uploadDir) : []),
    traced: (line: string, target = 'web') => until(line, () => site.trace(target).includes(line)),
  };
}

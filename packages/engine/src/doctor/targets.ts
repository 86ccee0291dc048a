import type { Config, S3TargetConfig, SshTargetConfig, TargetConfig } from '@dymploy/config';
import { formatBytes, messageOf, silentLogger } from '@dymploy/core';
import { createS3Bucket } from '@dymploy/deploy-s3';
import { checkSecretsSource, fetchSecrets } from '@dymploy/secrets';
import { attempt, blockedBy, type Examination, type Finding } from './finding.ts';
import { checkMachine } from './machine.ts';

/** OpenSSH starts to drop connections when ten are logging in at once. */
const LOGINS_PER_HOST = 5;

export async function checkTargets({ targets }: Config, examination: Examination): Promise<Finding[]> {
  const visits = new Map<string, Promise<Finding[]>[]>();

  function visit(subject: string, target: SshTargetConfig): Promise<Finding[]> {
    const { host, port } = target.jump ?? target;
    const earlier = visits.get(`${host} ${port}`) ?? [];
    const next = Promise.resolve(earlier.at(-LOGINS_PER_HOST)).then(() =>
      checkMachine(subject, target, examination),
    );
    visits.set(`${host} ${port}`, [...earlier, next]);
    return next;
  }

  const checks = Object.entries<TargetConfig>(targets).flatMap(([name, target]) => {
    const subject = `target ${name}`;
    if (target.kind === 's3') return [checkBucket(subject, target, examination)];
    return [visit(subject, target), checkSecrets(subject, target, examination)];
  });
  return (await Promise.all(checks)).flat();
}

async function checkBucket(
  subject: string,
  target: S3TargetConfig,
  examination: Examination,
): Promise<Finding[]> {
  const { bucket, credentials_file } = target;
  const fix = `check endpoint, region and bucket, and that the key in ${credentials_file} may read and write there`;
  return [
    blockedBy(subject, examination, [credentials_file]) ??
      (await attempt(subject, examination, fix, async () => {
        await createS3Bucket(target).probe(examination.signal);
        return `the bucket ${bucket} can be read and written`;
      })),
  ];
}

async function checkSecrets(subject: string, { secrets }: SshTargetConfig, examination: Examination) {
  if (!secrets) return [];
  const { signal, user } = examination;
  const fix = `run its secrets.command as ${user}, with the variables of its env_file, to see what it says`;
  return [
    blockedBy(subject, examination, [secrets.env_file]) ??
      (await attempt(subject, examination, fix, async () => {
        checkSecretsSource(secrets);
        const bytes = await fetchSecrets(secrets, { logger: silentLogger, signal }).catch((error) => {
          // What the command said may hold secrets, and this run writes no log.
          throw new Error(messageOf(error).replace(/; see the daemon's log.*/, ''));
        });
        return `the secrets source gives ${formatBytes(bytes.length)}`;
      })),
  ];
}

// A program that knows the libraries only as installed packages. Its argument is JSON.
import { readFileSync } from 'node:fs';
import { packArtifact } from '@dymploy/artifact';
import { createClient } from '@dymploy/client';
import type { Revision } from '@dymploy/core';
import { deployToMachine, planFor } from '@dymploy/deploy';
import { createSshMachine } from '@dymploy/deploy-ssh';
import { ManifestError, parseManifest, readManifest } from '@dymploy/manifest';
import { judge } from '@dymploy/policy';
import { createReporter } from '@dymploy/runner-contract';

const { socket, machine, site } = JSON.parse(process.argv[2] ?? '');

const { manifest } = readManifest(site);
if (!manifest.artifact || !manifest.deploy) throw new Error('the manifest deploys nothing');
let problems: string[] = [];
try {
  parseManifest(readFileSync(`${site}/dymploy.yaml`, 'utf8').replace('paths', 'pahts'));
} catch (error) {
  if (error instanceof ManifestError) problems = error.problems.map(({ path }) => path);
}

const client = createClient({ socket });
const job = await client.queue({ repo: 'git/acme/shop', ref: 'main' });
const followed: string[] = [];
for await (const event of client.follow(job.id)) {
  if (event.type === 'lines') followed.push(...event.entries.map(({ text }) => text));
  if (event.type === 'finished') followed.push(event.job.state);
}

const shop = { provider: 'git', owner: 'acme', repo: 'shop' };
const revision: Revision = { ...shop, ref: 'refs/heads/main', commit: 'a'.repeat(40) };
const rules = [{ provider: 'git', owner: 'acme', repositories: ['shop'], branches: ['main'] }];
const allowed = [revision.ref, 'refs/tags/v1'].map((ref) => judge(rules, { ...revision, ref }).allowed);
// @ts-expect-error The types are real ones, and not `any`.
job.state satisfies number;

const archive = await packArtifact({
  ...manifest.artifact,
  root: site,
  folder: 'artifact',
  revision,
  jobId: job.id,
  mtime: Math.floor(Date.now() / 1000),
  log: console.error,
});
const reporter = createReporter({
  lines: (_, texts) => console.error(texts.join('\n')),
  steps() {},
  progress() {},
  async details() {},
});
const version = { revision, archive, plan: planFor(manifest.deploy, 'web') };
const { left } = await deployToMachine(
  { machine: createSshMachine(machine), target: 'web', version },
  { job, reporter, signal: AbortSignal.timeout(120_000) },
);

console.log(JSON.stringify({ problems, allowed, followed, left }));

import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { hubSignature } from '@dymploy/testkit/forge-stand-in';
import type { Github } from '@dymploy/testkit/github';
import { Client } from 'undici';
import type { Bench } from './bench.ts';
import { percentile, timed, times } from './measure.ts';
import { allow, startRig } from './rig.ts';

const CONNECTIONS = 32;

type Examples = { name: string; examples: { head_commit?: object; repository: { owner: object } }[] }[];
const EXAMPLE = (createRequire(import.meta.url)('@octokit/webhooks-examples') as Examples)
  .find(({ name }) => name === 'push')
  ?.examples.find(({ head_commit }) => head_commit);

export interface Delivery {
  headers: Record<string, string>;
  body: Buffer;
}

/** One of GitHub's own example payloads, for a push to `acme/shop`. */
export function githubPush(
  secret: string,
  branch = 'main',
  commit = randomBytes(20).toString('hex'),
): Delivery {
  assert(EXAMPLE);
  const owner = { ...EXAMPLE.repository.owner, login: 'acme' };
  const body = JSON.stringify({
    ...EXAMPLE,
    ref: `refs/heads/${branch}`,
    after: commit,
    installation: undefined,
    head_commit: { ...EXAMPLE.head_commit, id: commit },
    repository: { ...EXAMPLE.repository, name: 'shop', full_name: 'acme/shop', owner },
  });
  const headers = {
    'content-type': 'application/json',
    'x-github-event': 'push',
    'x-github-delivery': randomUUID(),
    'x-hub-signature-256': hubSignature(secret, body),
  };
  return { headers, body: Buffer.from(body) };
}

/** Posts them all over 32 connections, each sending its next one when it has the answer to its last. */
export async function flood(origin: string, deliveries: Delivery[], wanted: number) {
  const pending = deliveries.values();
  const delays: number[] = [];
  async function send(client: Client): Promise<void> {
    for (const delivery of pending) {
      const started = performance.now();
      const { statusCode, body } = await client.request({
        method: 'POST',
        path: '/hooks/github',
        ...delivery,
      });
      const text = await body.text();
      assert.equal(statusCode, wanted, `a webhook got ${statusCode} ${text}`);
      delays.push(performance.now() - started);
    }
  }
  const clients = times(CONNECTIONS, () => new Client(origin));
  const { time } = await timed(() => Promise.all(clients.map(send))).finally(() =>
    Promise.all(clients.map((client) => client.destroy())),
  );
  return { rate: (deliveries.length / time) * 1000, p99: percentile(delays, 99) };
}

/** A daemon that takes GitHub's webhooks, and whose jobs do nothing. */
export function startReceiver(
  bench: Bench,
  { tokenSettings }: Github,
  { verifyTip = false, queue = {} } = {},
) {
  return startRig(bench, {
    runner: { kind: 'dryrun' },
    queue: { max_pending: 1_000_000, ...queue },
    webhooks: { github: { ...tokenSettings, poll_interval: '0s', verify_tip: verifyTip } },
    policy: allow('github'),
  });
}

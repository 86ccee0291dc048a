import { MINUTE, type PullRequest, SECOND, secretCheck, TAGS } from '@dymploy/core';
import {
  at,
  checkedPullRequest,
  checkedRef,
  commitAt,
  createHook,
  type ForgeEvent,
  type Hook,
  type HookRequest,
  header,
  hmacCheck,
  idAt,
  isNoCommit,
  optionalTextAt,
  pushEvent,
  repositoryAt,
  textAt,
} from '@dymploy/provider-contract';

const SIGNING_TOKEN = 'whsec_';
const MAX_CLOCK_GAP = 5 * MINUTE;
const MAX_SIGNATURES = 4;

export function gitlabHook(name: string, secret: string): Hook {
  const isSecret = secretCheck(secret);
  const isSigned = signatureCheck(secret);
  const push = (payload: unknown) => [readPush(name, payload)];
  return createHook({
    // Node reads a header's bytes as Latin-1.
    authenticate: (request) =>
      isSecret(Buffer.from(header(request, 'x-gitlab-token') ?? '', 'latin1')) || isSigned(request),
    idHeader: 'idempotency-key',
    eventHeader: 'x-gitlab-event',
    readers: {
      'Push Hook': push,
      'Tag Push Hook': push,
      'Merge Request Hook': (payload) => readMergeRequest(name, payload),
    },
  });
}

/** A signing token signs as Standard Webhooks describes. */
function signatureCheck(secret: string): (request: HookRequest) => boolean {
  const key = Buffer.from(secret.slice(SIGNING_TOKEN.length), 'base64');
  if (!secret.startsWith(SIGNING_TOKEN) || key.length === 0) return () => false;
  const isSigned = hmacCheck(key, 'v1,', 'base64');
  return (request) => {
    const time = header(request, 'webhook-timestamp');
    const start = `${header(request, 'webhook-id')}.${time}.`;
    const signatures = header(request, 'webhook-signature')?.split(' ', MAX_SIGNATURES) ?? [];
    const fresh = Math.abs(Number(time) * SECOND - Date.now()) <= MAX_CLOCK_GAP;
    return fresh && signatures.some((signature) => isSigned(signature, start, request.body));
  };
}

function readPush(name: string, payload: unknown): ForgeEvent {
  const repository = repositoryAt(name, payload, 'project', 'path_with_namespace');
  const ref = checkedRef(textAt(payload, 'ref'));
  if (isNoCommit(textAt(payload, 'after'))) return { type: 'delete', repository, ref };
  const isTag = ref.startsWith(TAGS);
  const peeled = isTag && at(payload, 'checkout_sha') !== undefined;
  const commit = commitAt(payload, peeled ? 'checkout_sha' : 'after');
  const commits = at(payload, 'commits');
  const head = Array.isArray(commits) ? commits.find((entry) => at(entry, 'id') === commit) : undefined;
  return pushEvent(repository, ref, commit, {
    message: optionalTextAt(head, 'message'),
    needsTip: (isTag && !peeled) || undefined,
  });
}

function readMergeRequest(name: string, payload: unknown): ForgeEvent[] {
  const repository = repositoryAt(name, payload, 'project', 'path_with_namespace');
  const request = at(payload, 'object_attributes');
  const number = idAt(request, 'iid');
  const ref = `refs/merge-requests/${number}/head`;
  const action = at(request, 'action');
  if (action === 'close' || action === 'merge') return [{ type: 'delete', repository, ref }];
  // Every edit is an `update`; only one that brings commits has `oldrev`.
  const newCommits = action === 'update' && at(request, 'oldrev') && at(request, 'state') === 'opened';
  if (action !== 'open' && action !== 'reopen' && !newCommits) return [];
  const pullRequest = pullRequestOf(request);
  const message = optionalTextAt(request, 'last_commit', 'message');
  return [pushEvent(repository, ref, commitAt(request, 'last_commit', 'id'), { pullRequest, message })];
}

/** A hook and the API describe a merge request alike. */
export function pullRequestOf(request: unknown): PullRequest {
  return checkedPullRequest(idAt(request, 'iid'), {
    base: textAt(request, 'target_branch'),
    head: optionalTextAt(request, 'source_branch'),
    source: at(request, 'source_project_id'),
    target: at(request, 'target_project_id'),
  });
}

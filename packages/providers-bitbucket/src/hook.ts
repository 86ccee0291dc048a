import { type Repository, TAGS } from '@dymploy/core';
import {
  at,
  checkedPullRequest,
  commitAt,
  createHook,
  type ForgeEvent,
  fullRef,
  type Hook,
  header,
  hmacCheck,
  idAt,
  listAt,
  malformed,
  optionalTextAt,
  pushEvent,
  repositoryAt,
  textAt,
} from '@dymploy/provider-contract';
import { pullRequestRef } from './pull-requests.ts';

export function bitbucketHook(name: string, secret: string): Hook {
  const isSigned = hmacCheck(secret, 'sha256=');
  const reader = (read: (repository: Repository, payload: unknown) => ForgeEvent[]) => (payload: unknown) =>
    read(repositoryAt(name, payload, 'repository', 'full_name'), payload);
  return createHook({
    authenticate: (request) => isSigned(header(request, 'x-hub-signature'), request.body),
    idHeader: 'x-request-uuid',
    eventHeader: 'x-event-key',
    readers: {
      'repo:push': reader(readPush),
      'pullrequest:created': reader(readPullRequest),
      'pullrequest:updated': reader(readPullRequest),
      'pullrequest:fulfilled': reader(readClosing),
      'pullrequest:rejected': reader(readClosing),
    },
  });
}

function readPush(repository: Repository, payload: unknown): ForgeEvent[] {
  return listAt(payload, 'push', 'changes').map((change) => {
    const state = at(change, 'new');
    if (!state) return { type: 'delete', repository, ref: refOf(at(change, 'old')) };
    const ref = refOf(state);
    return pushEvent(repository, ref, commitAt(state, 'target', 'hash'), {
      message: optionalTextAt(state, 'target', 'message'),
      needsTip: ref.startsWith(TAGS) || undefined,
    });
  });
}

function refOf(state: unknown): string {
  return fullRef(textAt(state, 'type').endsWith('tag') ? 'tag' : 'branch', textAt(state, 'name'));
}

/** An edit looks the same as new commits. It resolves to the commit already built, and so is a duplicate. */
function readPullRequest(repository: Repository, payload: unknown): ForgeEvent[] {
  const request = at(payload, 'pullrequest');
  if (textAt(request, 'state') !== 'OPEN') return [];
  const pullRequest = checkedPullRequest(idAt(request, 'id'), {
    base: textAt(request, 'destination', 'branch', 'name'),
    head: optionalTextAt(request, 'source', 'branch', 'name'),
    source: at(request, 'source', 'repository', 'uuid'),
    target: at(request, 'destination', 'repository', 'uuid'),
  });
  const abbreviated = textAt(request, 'source', 'commit', 'hash');
  if (!/^[0-9a-f]{7,64}$/.test(abbreviated)) malformed('commit');
  return [
    pushEvent(repository, pullRequestRef(pullRequest.number), abbreviated, { pullRequest, needsTip: true }),
  ];
}

function readClosing(repository: Repository, payload: unknown): ForgeEvent[] {
  return [{ type: 'delete', repository, ref: pullRequestRef(idAt(payload, 'pullrequest', 'id')) }];
}

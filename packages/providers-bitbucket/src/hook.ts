import { type Repository, TAGS } from '@dymploy/core';
import {
  at,
  commitAt,
  createHook,
  type ForgeEvent,
  fullRef,
  type Hook,
  header,
  hmacCheck,
  idAt,
  listAt,
  optionalTextAt,
  pushEvent,
  repositoryAt,
  textAt,
} from '@dymploy/provider-contract';
import { abbreviatedHead, pullRequestRef, readOpen } from './pull-requests.ts';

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
  const pullRequest = readOpen(request);
  if (!pullRequest) return [];
  const ref = pullRequestRef(pullRequest.number);
  return [pushEvent(repository, ref, abbreviatedHead(request), { pullRequest, needsTip: true })];
}

function readClosing(repository: Repository, payload: unknown): ForgeEvent[] {
  return [{ type: 'delete', repository, ref: pullRequestRef(idAt(payload, 'pullrequest', 'id')) }];
}

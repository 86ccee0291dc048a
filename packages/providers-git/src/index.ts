import { TAGS } from '@dymploy/core';
import {
  checkedRef,
  commitAt,
  createHook,
  type ForgeEvent,
  gitAccess,
  type Hook,
  header,
  hmacCheck,
  isNoCommit,
  loginAs,
  optionalTextAt,
  type Provider,
  type ProviderSettings,
  pushEvent,
  readConnection,
  remoteAt,
  repositoryAt,
  textAt,
} from '@dymploy/provider-contract';

export function createGitProvider(name: string, settings: ProviderSettings): Provider {
  const connection = readConnection(name, settings, { also: ['ssh', 'path'] });
  const { secret, token } = connection;
  const [, username = 'git', password = token] = /^([^:]+):(.+)$/.exec(token ?? '') ?? [];
  return {
    name,
    disablesFailingHooks: false,
    hook: secret ? gitHook(name, secret) : undefined,
    ...gitAccess(async (repository) => remoteAt(connection, repository, loginAs(username, password))),
  };
}

function gitHook(name: string, secret: string): Hook {
  const isSigned = hmacCheck(secret, 'sha256=');
  return createHook({
    authenticate: (request) => isSigned(header(request, 'x-hub-signature-256'), request.body),
    idHeader: 'x-dymploy-delivery',
    readers: { '': (payload) => [readUpdate(name, payload)] },
  });
}

function readUpdate(name: string, payload: unknown): ForgeEvent {
  const repository = repositoryAt(name, payload, 'repository');
  const ref = checkedRef(textAt(payload, 'ref'));
  if (isNoCommit(textAt(payload, 'commit'))) return { type: 'delete', repository, ref };
  return pushEvent(repository, ref, commitAt(payload, 'commit'), {
    message: optionalTextAt(payload, 'message'),
    // A home-made hook may pass on what git gave it, which is the tag object.
    needsTip: ref.startsWith(TAGS) || undefined,
  });
}

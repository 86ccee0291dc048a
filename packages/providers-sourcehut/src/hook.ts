import { type KeyObject, verify } from 'node:crypto';
import { type Repository, secretCheck, TAGS } from '@dymploy/core';
import {
  at,
  checkedRef,
  checkedRepository,
  commitAt,
  createHook,
  type ForgeEvent,
  type Hook,
  header,
  listAt,
  optionalTextAt,
  pushEvent,
  textAt,
} from '@dymploy/provider-contract';

export function sourcehutHook(name: string, secret: string, key: KeyObject): Hook {
  const isSecret = secretCheck(secret);
  return createHook({
    // Any user can have SourceHut sign a body of their own making, so the secret is what proves the sender.
    authenticate(request) {
      if (!isSecret(request.query.get('secret') ?? '')) return false;
      const signed = Buffer.concat([request.body, Buffer.from(header(request, 'x-payload-nonce') ?? '')]);
      return verify(null, signed, key, Buffer.from(header(request, 'x-payload-signature') ?? '', 'base64'));
    },
    idHeader: 'x-webhook-delivery',
    eventHeader: 'x-webhook-event',
    readers: { GIT_POST_RECEIVE: (payload) => readUpdates(name, at(payload, 'data', 'webhook')) },
  });
}

function readUpdates(name: string, event: unknown): ForgeEvent[] {
  const repository = checkedRepository({
    provider: name,
    owner: textAt(event, 'repository', 'owner', 'canonicalName'),
    repo: textAt(event, 'repository', 'name'),
  });
  const updates = listAt(event, 'updates');
  // A ref that was created or deleted comes without its name.
  const named = updates.filter((update) => at(update, 'ref'));
  const events = named.map((update) => readUpdate(repository, update));
  if (named.length === updates.length) return events;
  const ids = updates
    .filter((update) => !at(update, 'ref') && at(update, 'new'))
    .map((update) => commitAt(update, 'new', 'id'));
  const moved = named.map((update) => textAt(update, 'ref', 'name'));
  return [...events, { type: 'changed', repository, created: { ids, moved } }];
}

function readUpdate(repository: Repository, update: unknown): ForgeEvent {
  const ref = checkedRef(textAt(update, 'ref', 'name'));
  if (!at(update, 'new')) return { type: 'delete', repository, ref };
  const facts = ref.startsWith(TAGS)
    ? { needsTip: true }
    : { message: optionalTextAt(update, 'new', 'message') };
  return pushEvent(repository, ref, commitAt(update, 'new', 'id'), facts);
}

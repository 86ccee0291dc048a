import { generateKeyPairSync, randomBytes, sign } from 'node:crypto';
import { type Dialect, startStandIn } from './forge-stand-in.ts';
import { NO_COMMIT } from './stand-in-repository.ts';

/** A stand-in for git.sr.ht, from its published formats. As there, HTTP serves public repositories only. */
export async function startSourcehut(options: { tls?: boolean } = {}) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const dialect = (secret: string): Dialect => ({
    sign(event, body, id) {
      const nonce = randomBytes(8).toString('hex');
      const headers = {
        'x-webhook-event': event,
        'x-webhook-delivery': id,
        'x-payload-nonce': nonce,
        'x-payload-signature': sign(null, Buffer.from(body + nonce), privateKey).toString('base64'),
      };
      return { headers, body, search: `?secret=${secret}` };
    },
    pushed(repository, moved) {
      const [canonicalName, name] = repository.name.split('/');
      const updates = moved.map(({ ref, before, after, commit }) => ({
        ref: commit && before !== NO_COMMIT ? { name: ref } : null,
        new: commit ? { id: after, message: commit.message } : null,
      }));
      return [
        [
          'GIT_POST_RECEIVE',
          { data: { webhook: { repository: { name, owner: { canonicalName } }, updates } } },
        ],
      ];
    },
    mayClone: ({ isPrivate }) => !isPrivate,
  });
  const forge = await startStandIn(({ secret }) => dialect(secret), options);
  const { token_file: _, ...settings } = forge.settings;
  const public_key = publicKey.export({ type: 'spki', format: 'der' }).subarray(-32).toString('base64');
  return { ...forge, settings: { ...settings, public_key } };
}

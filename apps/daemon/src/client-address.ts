import { isIP } from 'node:net';
import proxyAddress from '@fastify/proxy-addr';
import type { FastifyRequest } from 'fastify';

export type AddressOf = (request: FastifyRequest) => string;

/** Who sent a request: the peer, or behind a trusted proxy the rightmost address that is not one. */
export function clientAddress(trustedProxies: string[]): AddressOf {
  const isTrusted = proxyAddress.compile(trustedProxies);
  return ({ raw }) => {
    const forwarded = trustedProxies.length > 0 ? proxyAddress(raw, isTrusted) : '';
    const address =
      isIP(forwarded) && !isTrusted(forwarded, 0) ? forwarded : (raw.socket.remoteAddress ?? '');
    return address.replace(/^::ffff:(?=\d+\.)/i, '');
  };
}

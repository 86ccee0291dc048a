import { isLoopbackHost } from '@dymploy/core';
import { checked, converted, text } from '../reading/builders.ts';
import type { Place } from '../reading/place.ts';

interface UrlRules {
  schemes?: string[];
  /** Allows plain http to any host. */
  anyHttp?: boolean;
  query?: boolean;
}

export function url(description: string, rules: UrlRules = {}) {
  return checked(urlText(description), (written, place) => void checkUrl(written, place, rules));
}

/** An address that paths are added to, so it is read without a final slash. */
export function baseUrl(description: string, rules: UrlRules = {}) {
  return converted(url(description, rules), withoutFinalSlash);
}

export function urlText(description: string) {
  return text('a URL', { title: 'URL', minLength: 1, maxLength: 2048, description });
}

export function withoutFinalSlash(address: string): string {
  return address.replace(/(?<=.)\/+$/, '');
}

/** The messages never repeat the address, which may hold a password. */
export function checkUrl(written: string, place: Place, rules: UrlRules): void {
  const objection = objectToUrl(written, rules);
  if (objection) place.reject(objection);
}

function objectToUrl(written: string, { schemes = ['https', 'http'], anyHttp, query }: UrlRules) {
  const scheme = schemes.find((name) => written.startsWith(`${name}://`));
  if (!scheme) return `must start with ${schemes.map((name) => `${name}://`).join(' or ')}`;
  const parsed = URL.canParse(written) && !/[\s\\]/.test(written) ? new URL(written) : undefined;
  if (!parsed?.hostname || parsed.hostname.startsWith('-')) return 'is not a valid URL';
  if (parsed.password || (parsed.username && scheme !== 'ssh')) {
    return 'must not hold credentials: secrets belong in a file of their own';
  }
  if (written.includes('#')) return 'must not have a #fragment';
  if (written.includes('?') && !query) return 'must not have a ?query';
  if (scheme === 'http' && !anyHttp && !isLoopbackHost(parsed.hostname)) {
    return 'plain http is only allowed to this machine (localhost, 127.0.0.1 or [::1]): use https';
  }
  return undefined;
}
